// The whole `rerunway workflow` command, as built: npm run build && npx tsx bench/workflow.ts [files]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { median } from '../lib/model/collections';
import { layeredWarehouse, writeFiles } from '../lib/scaffold/testing/folders';

const size = Number(process.argv[2] ?? 1000);
const root = mkdtempSync(path.join(tmpdir(), 'rerunway-bench-'));
const folder = writeFiles(path.join(root, 'sql'), layeredWarehouse(size));
const command = [path.join(import.meta.dirname, '../bin/rerunway.mjs'), 'workflow', folder];

const runs = Array.from({ length: 5 }, () => {
  // The shell's `time` counts every thread and child, start-up included.
  const { status, stdout, stderr } = spawnSync(
    'bash',
    ['-c', 'time "$@"', 'bash', ...command, '--out', path.join(root, 'out.json')],
    { encoding: 'utf8', env: { ...process.env, TIMEFORMAT: '%R %U %S', LC_ALL: 'C' } },
  );
  if (status !== 0) throw new Error(stdout + stderr);
  const [elapsed = NaN, user = NaN, system = NaN] = stderr.trim().split(' ').map(Number);
  return { summary: stdout.split('\n')[0], elapsed, cpu: user + system };
});
rmSync(root, { recursive: true });

console.log(runs[0]?.summary);
for (const figure of ['elapsed', 'cpu'] as const) {
  console.log(`${figure}: ${median(runs.map((run) => run[figure])).toFixed(2)} s`);
}
