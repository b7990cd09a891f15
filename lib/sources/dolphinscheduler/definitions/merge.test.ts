import { describe, expect, test } from 'vitest';
import { load, scaffoldFrom } from '../../../scaffold/testing/folders';
import { parentsIn, relationsOf, valuesOf, type Definition, type TaskJson } from './definition';
import { differenceOf } from './difference';
import { differs, emptyDefinition, merge, type Merged, type Wanted } from './merge';
import { scriptOf, sqlParams } from './sql-task';

const FILES = { 'a.sql': load('a'), 'b.sql': load('b', 'a'), 'c.sql': load('c', 'b') };
let lastCode = 1000;

async function merged(
  current: Definition,
  files: Record<string, string>,
  wanted: Partial<Wanted> = {},
): Promise<Merged & { lines: string[] }> {
  const { tasks: scripts } = await scaffoldFrom(files);
  const run = (from: Definition): Promise<Merged> =>
    merge(
      from,
      { scripts, dataSource: { id: 1, type: 'HIVE' }, parameters: {}, force: false, ...wanted },
      async (count) => Array.from({ length: count }, () => ++lastCode),
    );
  const result = await run(current);
  // Whatever the case, doing it again changes nothing.
  if (result.conflicts.length === 0)
    expect(differs(result.definition, (await run(result.definition)).definition)).toBe(false);
  return { ...result, lines: differenceOf(current, result.definition) };
}

async function saved(files: Record<string, string> = FILES): Promise<Definition> {
  return (await merged(emptyDefinition('dw'), files)).definition;
}

function task({ tasks }: Definition, name: string): TaskJson {
  return tasks.find((it) => it.name === name)!;
}

function addByHand(definition: Definition, name: string, taskParams = {}): void {
  definition.tasks.push({ code: ++lastCode, name, taskType: 'SHELL', taskParams });
}

function setParents(definition: Definition, name: string, parents: string[]): void {
  const codeOf = (each: string): string => String(task(definition, each).code);
  definition.relations = relationsOf(parentsIn(definition).set(codeOf(name), parents.map(codeOf)));
}

test('the query, or else the longest statement, is the main one', () => {
  const statements = ['set a', 'insert long', 'do $$ a; bbbbbbbbbb $$'].map((text) => ({
    text,
    returnsRows: false,
  }));
  expect(sqlParams(statements)).toEqual({
    preStatements: ['set a'],
    sql: 'insert long',
    sqlType: '1',
    postStatements: ['do $$ a; bbbbbbbbbb $$'],
  });
  expect(sqlParams([...statements, { text: 'select', returnsRows: true }])).toMatchObject({
    sql: 'select',
    sqlType: '0',
    postStatements: [],
  });
  expect(scriptOf(sqlParams(statements.slice(2)))).toBe('do $$ a; bbbbbbbbbb $$;\nSELECT 1;\n');
});

test('an edit keeps the code, and all that people set', async () => {
  const current = await saved();
  const b = task(current, 'b');
  Object.assign(b, { name: '乙', failRetryTimes: 3, description: `Ask ops. ${b.description}` });
  Object.assign(b.taskParams, { datasource: 9, localParams: [{ prop: 'x' }] });
  current.globalParams = [{ prop: 'day', value: 'theirs' }];
  const files = { ...FILES, 'b.sql': `set password='canary';\n${load('b', 'x')}` };
  const { definition, lines } = await merged(current, files, { parameters: { day: '1', n: '2' } });
  expect(task(definition, '乙')).toMatchObject({
    code: b.code,
    failRetryTimes: 3,
    description: expect.stringMatching(/^Ask ops\. \[rerunway b\.sql /),
    taskParams: { datasource: 9, localParams: [{ prop: 'x' }] },
  });
  expect(valuesOf(definition.globalParams)).toEqual({ day: 'theirs', n: '2' });
  expect(lines).toEqual([
    '~ task 乙: SQL',
    `    -${load('b', 'a')}`,
    '    +set password=***;',
    `    +${load('b', 'x')}`,
    '- edge a → 乙',
    '+ parameter n',
  ]);
});

test('a renamed file, and a moved and edited one, keep their codes', async () => {
  const current = await saved();
  const files = { 'a2.sql': load('a'), 'dwd/b.sql': load('b', 'a', 'x'), 'c.sql': load('c', 'b') };
  const { definition } = await merged(current, files);
  expect(['a2', 'b', 'c'].map((name) => task(definition, name).code)).toEqual(
    current.tasks.map(({ code }) => code),
  );
});

test('a name given in the scheduler outlives a move of the file', async () => {
  const current = await saved({ 'a.sql': load('a') });
  task(current, 'a').name = '订单';
  const { definition } = await merged(current, { 'ods/a.sql': load('a') });
  expect(definition.tasks).toMatchObject([{ name: '订单', code: current.tasks[0]!.code }]);
});

test('SQL edited in the scheduler stays, and is a conflict once the file changes too', async () => {
  const current = await saved();
  task(current, 'b').taskParams.preStatements = ['set queue=fast'];
  const same = await merged(current, FILES);
  expect([differs(current, same.definition), same.kept]).toEqual([
    false,
    ['the SQL of b, which differs from b.sql'],
  ]);
  const edited = { ...FILES, 'b.sql': load('b', 'a', 'x') };
  expect((await merged(current, edited)).conflicts).toHaveLength(1);
  expect((await merged(current, { 'a.sql': load('a') })).conflicts).toHaveLength(1);
  const forced = await merged(current, edited, { force: true });
  expect(scriptOf(task(forced.definition, 'b').taskParams)).toBe(`${edited['b.sql']}\n`);
});

test('another workflow of the same name is not taken over', async () => {
  const { conflicts } = await merged(await saved({ 'z.sql': load('z') }), FILES);
  expect(conflicts).toEqual([expect.stringContaining('None of the tasks of dw')]);
});

describe('what people added', () => {
  test('a task stays, and waits for what a removed task waited for', async () => {
    const current = await saved();
    addByHand(current, 'mail');
    setParents(current, 'mail', ['c']);
    const { lines } = await merged(current, { 'a.sql': load('a'), 'b.sql': load('b', 'a') });
    expect(lines).toEqual(['- task c', '+ edge b → mail', '- edge b → c', '- edge c → mail']);
  });

  test('a task in the middle of an edge, or a copy of a task, changes nothing', async () => {
    const current = await saved();
    addByHand(current, 'check');
    current.tasks.push({ ...task(current, 'c'), code: ++lastCode, name: 'c_copy' });
    setParents(current, 'check', ['a']);
    setParents(current, 'b', ['check']);
    expect(differs(current, (await merged(current, FILES)).definition)).toBe(false);
  });

  test('an edge stays, unless it would close a cycle', async () => {
    const files = { ...FILES, 'x.sql': load('x') };
    const current = await saved(files);
    setParents(current, 'x', ['c']);
    expect(await merged(current, files)).toMatchObject({ lines: [], kept: ['the edge c → x'] });
    const { conflicts } = await merged(current, { ...files, 'a.sql': load('a', 'x') });
    expect(conflicts).toEqual([expect.stringContaining('cycle')]);
  });

  test('a task that a branch refers to is not removed', async () => {
    const current = await saved();
    addByHand(current, 'branch', { successNode: [task(current, 'c').code] });
    const { conflicts } = await merged(current, { 'a.sql': load('a'), 'b.sql': load('b', 'a') });
    expect(conflicts).toEqual([expect.stringContaining('branch refers to')]);
  });

  test('an arrangement stays; without one, the layout follows the scripts', async () => {
    const current = await saved();
    const files = { ...FILES, 'a.sql': load('a', 'n'), 'n.sql': load('n') };
    const a = String(task(current, 'a').code);
    expect((await merged(current, files)).definition.locations.get(a)).toEqual({ x: 380, y: 40 });
    current.locations = new Map(current.locations).set(a, { x: 7, y: 700 });
    expect((await merged(current, files)).definition.locations.get(a)).toEqual({ x: 7, y: 700 });
  });
});
