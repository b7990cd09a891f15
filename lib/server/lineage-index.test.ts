import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { catalogOf, taskOf } from '../lineage/testing/catalog';
import { brief } from '../lineage/testing/read';
import type { Task } from '../model/catalog';
import { lineageCache } from '../store/lineage-cache';
import { openStore, type Store } from '../store/store';
import { LineageIndex } from './lineage-index';

const home = mkdtempSync(path.join(tmpdir(), 'lineage-'));
const scriptsFolder = path.join(home, 'scripts');
let store: Store;
let written = 0;

function save(file: string, text: string) {
  mkdirSync(path.dirname(path.join(scriptsFolder, file)), { recursive: true });
  writeFileSync(path.join(scriptsFolder, file), text);
}

/** A new index on the same store, as after a restart. */
function restart(startWorker?) {
  const { read, write } = lineageCache(store);
  const counted = (entries: Map<string, string>) => {
    written += entries.size;
    return write(entries);
  };
  written = 0;
  const cache = { read, write: counted };
  return new LineageIndex({ scriptsFolder, catalogAliases: {}, cache, startWorker });
}

async function read(task: Task, parameters = {}) {
  const index = restart();
  await index.update(catalogOf([{ tasks: [task], parameters }]));
  return brief(index.of(task)!);
}

beforeAll(async () => {
  mkdirSync(scriptsFolder);
  store = await openStore(`file:${home}/store.db`);
});

afterAll(async () => {
  await store.close();
  rmSync(home, { recursive: true });
});

describe('the lineage index', () => {
  it('reads enabled tasks once, and says whether anything changed', async () => {
    const [task, disabled] = [
      taskOf('SQL', 'select * from d.once'),
      taskOf('SQL', 'select 1', { enabled: false }),
    ];
    const index = restart();
    expect(await index.update(catalogOf([{ tasks: [task, disabled] }]))).toBe(true);
    const first = index.of(task);
    expect(await index.update(catalogOf([{ tasks: [task, disabled] }]))).toBe(false);
    expect(index.of(task)).toBe(first);
    expect(index.of(disabled)).toBeNull();
    expect(index.progress).toEqual({ done: 1, total: 1 });
    expect(await index.update(catalogOf([]))).toBe(true);
  });

  it("prefers a task's parameters to its workflow's, its caller's and its project's", async () => {
    const task = taskOf('SQL', 'select * from ${a}_${b}.${c}_${d}', { parameters: { a: 'task' } });
    const caller = {
      tasks: [taskOf('SUB_PROCESS', '', { calls: '0', scripts: [] })],
      parameters: { b: 'x', c: 'caller' },
    };
    const workflows = [{ tasks: [task], parameters: { a: 'x', b: 'own' } }, caller];
    const index = restart();
    await index.update(catalogOf(workflows, { c: 'x', d: 'project' }));
    expect(brief(index.of(task)!)).toBe('task_own.caller_project ->');
    await index.update(catalogOf(workflows, { d: 'edited' }));
    expect(brief(index.of(task)!)).toBe('task_own.caller_edited ->');
  });

  it('does not trust a value that another task sets at run time', async () => {
    const tasks = [
      taskOf('SHELL', 'echo', { outputs: ['t'] }),
      taskOf('SQL', 'select * from d.${t}'),
    ];
    const index = restart();
    await index.update(catalogOf([{ tasks, parameters: { t: 'a' } }]));
    expect(brief(index.of(tasks[1]!)!)).toBe('-> !unresolved-name: d.${t}');
  });

  it('answers from the cache after a restart, until a parameter that matters changes', async () => {
    const task = taskOf('SQL', 'select * from ${db}.cached');
    await read(task, { db: 'a', other: '1' });
    expect([await read(task, { db: 'a', other: '2' }), written]).toEqual(['a.cached ->', 0]);
    expect([await read(task, { db: 'b' }), written]).toEqual(['b.cached ->', 1]);
  });

  it('lets other work run meanwhile', async () => {
    const tasks = Array.from({ length: 600 }, (_, at) =>
      taskOf('SQL', `select * from d.t${at} where a = 1`),
    );
    const index = restart();
    const seen = new Set<number>();
    const timer = setInterval(() => seen.add(index.progress.done));
    await index.update(catalogOf([{ tasks }]));
    clearInterval(timer);
    expect([...seen].some((done) => done > 0 && done < tasks.length)).toBe(true);
  });

  describe('with thousands of new scripts', () => {
    const many = (database: string) => [
      taskOf('SHELL', 'hive -f /opt/etl/threaded.sql'),
      ...Array.from({ length: 2100 }, (_, at) => taskOf('SQL', `select * from ${database}.t${at}`)),
    ];

    it('reads them on another thread, files included, and starts none once they are cached', async () => {
      save('threaded.sql', 'select * from d.in_file');
      const entry = new URL('./lineage-worker.ts', import.meta.url).href;
      const source = `import('tsx/esm/api').then((tsx) => tsx.tsImport('${entry}', '${entry}'))`;
      const workers = [];
      const start = (workerData) =>
        workers[workers.push(new Worker(source, { eval: true, workerData })) - 1];
      for (const tasks of [many('d'), many('d')]) {
        const index = restart(start);
        await index.update(catalogOf([{ tasks }]));
        expect(tasks.map((task) => brief(index.of(task)))).toEqual([
          'd.in_file ->',
          ...tasks.slice(1).map((_, at) => `d.t${at} ->`),
        ]);
      }
      // -1 is that of a thread that has ended.
      expect(workers.map(({ threadId }) => threadId)).toEqual([-1]);
    }, 60_000);

    it('fails, and does not wait for ever, when that thread does', async () => {
      const index = restart(() => new Worker('throw new Error("out of order")', { eval: true }));
      await expect(index.update(catalogOf([{ tasks: many('e') }]))).rejects.toThrow('out of order');
    });
  });

  it('still knows an edited task as it was, for the snapshot before the edit', async () => {
    const [before, after] = ['d.old', 'd.new'].map((name) =>
      taskOf('SQL', `select * from ${name}`),
    );
    const index = restart();
    for (const task of [before, after]) await index.update(catalogOf([{ tasks: [task] }]));
    expect([before, after].map((task) => brief(index.of(task)))).toEqual(['d.old ->', 'd.new ->']);
  });

  it('lists a script that was only scanned as a blind spot', async () => {
    expect(await read(taskOf('SQL', 'select 1 from d.a x y z'))).toBe(
      'd.a -> !unparsed: SQL !approximate',
    );
  });

  it('makes no edges from a streaming job', async () => {
    const job =
      'env { job.mode = STREAMING }\nsource { MySQL-CDC { table-names = ["s.a"] } }\nsink { Hive { table_name = d.a } }';
    expect(await read(taskOf('SEATUNNEL', job))).toBe('->');
  });
});

describe('the scripts folder', () => {
  it('finds a file by where it is deployed, and notices it appear and change', async () => {
    const task = taskOf('SHELL', 'hive -f /opt/etl/dwd/a.sql');
    expect(await read(task)).toBe('-> !missing-file: /opt/etl/dwd/a.sql');
    save('dwd/a.sql', '\uFEFF-- 订单\r\nselect * from d.first');
    expect(await read(task)).toBe('d.first ->');
    save('dwd/a.sql', 'select * from d.second');
    expect(await read(task)).toBe('d.second ->');
  });

  it('does not choose between namesakes', async () => {
    save('x/same.sql', 'select * from d.x');
    save('y/same.sql', 'select * from d.y');
    expect(
      await read(
        taskOf('SHELL', 'hive -f same.sql; hive -f /z/same.sql; hive -f $HOME/y/same.sql'),
      ),
    ).toBe('d.y -> !missing-file: same.sql !missing-file: /z/same.sql');
  });

  it('supplies the definitions of views', async () => {
    save('ddl/views.sql', 'use d; create view v as select * from base');
    expect(await read(taskOf('SQL', 'select * from d.v'))).toBe('d.base ->');
  });

  it('reads nothing outside itself', async () => {
    writeFileSync(path.join(home, 'outside.sql'), 'select * from d.outside');
    symlinkSync(path.join(home, 'outside.sql'), path.join(scriptsFolder, 'link.sql'));
    symlinkSync(home, path.join(scriptsFolder, 'up'));
    for (const file of ['../outside.sql', `${home}/outside.sql`, 'link.sql', 'up/outside.sql']) {
      expect(await read(taskOf('SHELL', `hive -f ${file}`))).toBe(`-> !missing-file: ${file}`);
    }
  });
});
