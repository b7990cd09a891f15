import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { load, writeFiles } from '../scaffold/testing/folders';
import { workflowCommand } from './workflow';

const FILES = {
  'ods/订单.sql': `-- 订单\n${load('a')}\n`,
  'b.sql': `use dw;\n${load('b', 'a')}\n`,
};
let root: string;
let out: string;

beforeEach(() => {
  root = mkdtempSync(path.join(tmpdir(), 'rerunway-workflow-'));
  out = path.join(root, 'out.json');
});
afterEach(() => rmSync(root, { recursive: true }));

function folderOf(files: Record<string, string | Uint8Array>): string {
  return writeFiles(mkdtempSync(path.join(root, 'sql-')), files);
}

async function run(folder: string, ...flags: string[]): Promise<{ ok: boolean; text: string }> {
  const lines: string[] = [];
  const log = vi.spyOn(console, 'log').mockImplementation((line) => lines.push(line));
  const ok = await workflowCommand()
    .parseAsync([folder, '--name', 'dw', '--out', out, ...flags], { from: 'user' })
    .then(
      () => true,
      (error: Error) => !lines.push(error.message),
    );
  log.mockRestore();
  return { ok, text: lines.join('\n') };
}

test('it writes a file to import, and says what is still needed', async () => {
  const { ok, text } = await run(folderOf(FILES));
  expect(ok).toBe(true);
  expect(text).toMatch(/^2 tasks and 1 edge[^]*src\.feed[^]*Still needed:\n {2}A data source/);
  expect(JSON.parse(readFileSync(out, 'utf8'))).toMatchObject([
    {
      processDefinition: { name: 'dw' },
      taskDefinitionList: [
        { code: 1, name: 'b', taskType: 'SQL', taskParams: { preStatements: ['use dw'] } },
        { code: 2, name: '订单', taskParams: { sql: load('a').slice(0, -1), sqlType: '1' } },
      ],
      processTaskRelationList: [
        { preTaskCode: 2, postTaskCode: 1 },
        { preTaskCode: 0, postTaskCode: 2 },
      ],
    },
  ]);
});

test('files from Windows give the very same bytes', async () => {
  await run(folderOf(FILES));
  const clean = readFileSync(out, 'utf8');
  const windows = Object.entries(FILES).map(([name, text]) => [
    name.replace('.sql', '.SQL'),
    `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  ]);
  expect((await run(folderOf(Object.fromEntries(windows)))).ok).toBe(true);
  expect(readFileSync(out, 'utf8')).toBe(clean);
});

test.each([
  [{ 'c.sql': load('b') }, 'dw.b is written by more than one file: b.sql, c.sql'],
  [{ 'ods/订单.sql': load('a', 'b') }, 'b.sql → ods/订单.sql → b.sql'],
  [{ 'gbk.sql': Uint8Array.of(0x2d, 0x2d, 0xb6, 0xa9) }, 'gbk.sql is not UTF-8'],
  [{ 'wide.sql': Buffer.from('select 1', 'utf16le') }, 'wide.sql is not UTF-8'],
  [{ 'big.sql': ' '.repeat(300_001) }, 'big.sql has more than 300,000 characters'],
  [{ 'c.sql': 'call p()' }, 'c.sql runs something whose tables cannot be seen'],
  [{ '.rerunwayignore': '*.sql' }, 'no .sql or .hql file'],
])('case %# is named, and nothing is written', async (more, message) => {
  const result = await run(folderOf({ ...FILES, ...more }));
  expect(result).toEqual({ ok: false, text: expect.stringContaining(message) });
  expect(existsSync(out)).toBe(false);
});

test('a link out of the folder is not followed', async () => {
  const folder = folderOf(FILES);
  symlinkSync(path.join(folderOf(FILES), 'b.sql'), path.join(folder, 'link.sql'));
  expect((await run(folder)).text).toContain('link.sql is a link that leads outside');
});

test('a script can be left out, or accepted unread', async () => {
  const folder = folderOf({ ...FILES, 'old/b.sql': load('b'), 'c.sql': 'call p()' });
  const result = await run(folder, '--exclude', 'old/', '--accept-unread');
  expect(result).toEqual({ ok: true, text: expect.stringMatching(/^3 tasks[^]*c\.sql runs/) });
});

test('an unrelated file is replaced only when asked', async () => {
  writeFileSync(out, '[{"processDefinition": {"name": "dw"}}]');
  expect((await run(folderOf(FILES))).text).toContain('holds something else');
  expect(readFileSync(out, 'utf8')).not.toContain('订单');
  expect((await run(folderOf(FILES), '--force')).ok).toBe(true);
});
