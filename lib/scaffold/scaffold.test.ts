import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reachable } from '../graph/cycles';
import { withoutImplied } from './dag';
import { fittedIn, layOut } from './layout';
import { splitScript } from './statements';
import { load, scaffoldFrom } from './testing/folders';
import { findingsOf, type Scaffold } from './types';

function edges({ tasks }: Scaffold): string[] {
  return tasks.flatMap(({ id, after }) => after.map((parent) => `${parent} > ${id}`));
}

function kinds({ findings }: Scaffold): string[] {
  return findings.map(({ kind }) => kind);
}

describe('the order', () => {
  test('a task waits for the writers of its inputs, and for nothing else', async () => {
    const scaffold = await scaffoldFrom({
      'a.sql': load('a'),
      'b.sql': load('b', 'a'),
      'c.sql': load('c', 'a', 'b', 'c'),
      'x.sql': load('x'),
      'y.sql': load('y', 'x'),
    });
    expect(edges(scaffold)).toEqual(['a.sql > b.sql', 'b.sql > c.sql', 'x.sql > y.sql']);
    expect(scaffold).toMatchObject({ findings: [], inputs: ['src.feed'] });
  });

  test('a view and a bare CREATE TABLE come before their users', async () => {
    const scaffold = await scaffoldFrom({
      'ddl.sql': 'create external table if not exists dw.a (id int)',
      'a.sql': load('a'),
      'v.sql': 'create or replace view dw.v as select * from dw.a',
      'b.sql': `create table if not exists dw.a (id int); ${load('b', 'v')}`,
    });
    expect(edges(scaffold)).toEqual(['ddl.sql > a.sql', 'v.sql > b.sql', 'a.sql > v.sql']);
    expect(scaffold.findings).toEqual([]);
  });

  test('LIKE waits for the script that creates its model, unless that would make a cycle', async () => {
    const scaffold = await scaffoldFrom({
      'a.sql': 'create table dw.a as select * from src.feed',
      'b.sql': 'use dw; create table if not exists b like a',
      'c.sql': `create table if not exists dw.c like dw.d; ${load('c')}`,
      'd.sql': `create table if not exists dw.d (id int); ${load('d', 'c')}`,
    });
    expect([edges(scaffold), kinds(scaffold)]).toEqual([['a.sql > b.sql', 'c.sql > d.sql'], []]);
  });

  test.each([
    ['create table dw.a (id int)', ['emptied']],
    ['create external table dw.a (id int) partitioned by (dt string)', ['emptied']],
    ['create external table dw.a (id int)', []],
    ['create external table dw.a (id int) partitioned by (dt string); msck repair table dw.a', []],
    ['create table dw.a as select * from src.feed', []],
    [`create table dw.a (id int); ${load('a')}`, []],
  ])('a table is not wiped at every run: drop, then %s', async (create, expected) => {
    const files = { 'a.sql': `drop table if exists dw.a; ${create}`, 'b.sql': load('b', 'a') };
    expect(kinds(await scaffoldFrom(files))).toEqual(expected);
  });

  test("a path in one of Hive's commands hides no statement and no table", async () => {
    const commands = ['add jar hdfs:///udf/*.jar', 'add archive py.zip#py', 'set a.b=/in/*'];
    const scaffold = await scaffoldFrom({
      'a.sql': load('a'),
      'b.sql': `${commands.join('; ')}; ${load('b', 'a')} /* end */`,
    });
    expect([edges(scaffold), kinds(scaffold)]).toEqual([['a.sql > b.sql'], []]);
    expect(scaffold.tasks[1]!.statements.map(({ text }) => text)).toEqual([
      ...commands,
      load('b', 'a').slice(0, -1),
    ]);
  });

  test('a cycle is named with its files and tables, beside a table with two writers', async () => {
    const { findings } = await scaffoldFrom({
      'a.sql': load('a', 'c'),
      'b.sql': load('b', 'a'),
      'c.sql': load('c', 'b'),
      'd.sql': load('d', 'c'),
      'd2.sql': 'truncate table DW.D',
    });
    expect(findings).toEqual([
      { kind: 'two-writers', files: ['d.sql', 'd2.sql'], detail: 'dw.d' },
      { kind: 'cycle', files: ['a.sql', 'b.sql', 'c.sql', 'a.sql'], detail: 'dw.a, dw.b, dw.c' },
    ]);
  });

  test('a shared scratch table is a clash, and a temporary one is not', async () => {
    const through = (kind: string): Record<string, string> => {
      const make = `drop table if exists t; create ${kind} table t as select 1;`;
      const script = (to: string): string =>
        `${make} insert into dw.${to} select * from t; drop table t`;
      return { 'a.sql': script('a'), 'b.sql': script('b') };
    };
    expect(kinds(await scaffoldFrom(through('')))).toEqual(['two-writers']);
    expect(kinds(await scaffoldFrom(through('temporary')))).toEqual([]);
  });

  test("reading only yesterday's result of a later script is no cycle", async () => {
    const daily = (to: string, from: string, back: number): string =>
      `insert overwrite table dw.${to} partition (dt='$[yyyyMMdd-1]') select id from dw.${from} where dt='$[yyyyMMdd-${back}]'`;
    const scaffold = await scaffoldFrom({
      'a.sql': daily('a', 'b', 2),
      'b.sql': daily('b', 'a', 1),
    });
    expect([edges(scaffold), kinds(scaffold)]).toEqual([['a.sql > b.sql'], ['earlier-days']]);
  });

  test('a name without a database may be any table so named, until one is given', async () => {
    const files = { 'a.sql': load('a'), 'b.sql': 'insert into b select * from a' };
    const unsure = await scaffoldFrom(files);
    expect([edges(unsure), kinds(unsure)]).toEqual([['a.sql > b.sql'], ['maybe-same']]);
    const sure = await scaffoldFrom(files, { database: 'dw' });
    expect([edges(sure), kinds(sure)]).toEqual([['a.sql > b.sql'], []]);
    expect(edges(await scaffoldFrom(files, { database: 'other' }))).toEqual([]);
  });

  test('what cannot be read is a doubt, until a parameter or a comment settles it', async () => {
    const files = {
      'a.sql': 'call dw.fill_a()',
      'b.sql': 'insert into dw.b select * from !{db}.a',
    };
    const unsure = await scaffoldFrom(files);
    expect(findingsOf(unsure, 'doubt').map((it) => it.files)).toEqual([['a.sql'], ['b.sql']]);
    expect(unsure.unsetParameters).toEqual(['db']);
    files['a.sql'] += '\n-- rerunway writes: dw.a, dw.other';
    const sure = await scaffoldFrom(files, { parameters: { db: 'dw' } });
    expect([edges(sure), kinds(sure)]).toEqual([['a.sql > b.sql'], []]);
  });
});

test('names are short but distinct, and a file of comments gets no task', async () => {
  const scaffold = await scaffoldFrom({
    'dwd/订单.SQL': load('a'),
    'ods/订单.sql': load('b'),
    'ods/用户.hql': load('c'),
    'todo.sql': '-- later\n/* ; */ ;',
  });
  expect(scaffold.tasks.map(({ name }) => name)).toEqual(['dwd/订单', '用户', 'ods/订单']);
  expect(scaffold.findings).toEqual([{ kind: 'empty', files: ['todo.sql'], detail: '' }]);
});

describe('statements', () => {
  const split = (text: string, engine = 'postgresql'): ReturnType<typeof splitScript> =>
    splitScript({ path: 'a.sql', text }, engine);

  test('end only at a real semicolon, and lose the comments that the scheduler would trip on', () => {
    const { statements } = split(
      "-- head\ninsert into a -- why\nselect ';' -- it's ${x};\n;\ndo $$ begin null; end $$; select\u3000f()",
    );
    expect(statements).toEqual([
      { text: "insert into a -- why\nselect ';'", returnsRows: false },
      { text: 'do $$ begin null; end $$', returnsRows: false },
      { text: 'select f()', returnsRows: true },
    ]);
  });

  test.each(['hive', 'spark', 'kyuubi', 'starrocks'])('on %s, a quote may be escaped', (engine) => {
    expect(split("select 'it\\'s;' # it's\nfrom a; use b", engine).statements).toEqual([
      { text: "select 'it\\'s;'  \nfrom a", returnsRows: true },
      { text: 'use b', returnsRows: false },
    ]);
  });

  test.each([
    ['with x as (select 1) insert into a select * from x', false],
    ['select * into a from b', false],
    ['with x as (delete from a returning *) select count(*) from x', true],
    ['insert into a values (1) returning id', true],
  ])('%s returns rows: %s', (text, returnsRows) => {
    expect(split(text).statements).toEqual([{ text, returnsRows }]);
  });

  test.each([
    ['create procedure p() begin delete from a; end', 'mysql', ['unsplittable']],
    ['do $x$ begin null; end $x$', 'postgresql', ['unsplittable']],
    ['insert into a values ($$a;b$$)', 'postgresql', []],
    ['insert into a values ($$a;b$$)', 'hive', ['unsplittable']],
    ['begin; delete from a; commit', 'postgresql', []],
    ['use a; /* old\ndelete from a', 'hive', ['loose-comment']],
    ['/* /* old */ delete from a; */ select 1', 'postgresql', ['loose-comment']],
    ['/* /* old */ select 1', 'mysql', []],
    ['use ${db}', 'hive', ['bound-name']],
    ["load data inpath '/in/${dt}' into table a", 'hive', ['bound-in-string']],
    ["delete from a where at > '${dt} 00:00:00'", 'mysql', ['bound-in-string']],
    ["delete from a where dt = '!{dt}'", 'mysql', ['bound-in-string']],
    ["set hivevar:dt=1; select '${dt}'", 'hive', ['own-variable']],
    ['select 1; select 2', 'mysql', ['many-queries']],
    ['insert into ${db}.a values (1)', 'mysql', ['bound-name']],
    ["insert into a values ('${x}', ${y})", 'mysql', []],
  ])('%s', (text, engine, expected) => {
    expect(split(text, engine).findings.map(({ kind }) => kind)).toEqual(expected);
  });
});

test('any graph keeps its order with no edge to spare, and is drawn left to right', () => {
  const graphs = fc
    .array(fc.array(fc.nat(), { maxLength: 4 }), { minLength: 1, maxLength: 30, size: 'max' })
    .map((picks) =>
      picks.map((list, at): [string, string[]] => [
        `n${at}`,
        at ? [...new Set(list.map((pick) => `n${pick % at}`))] : [],
      ]),
    );
  const property = fc.property(graphs, (entries) => {
    const [all, fewest] = [new Map(entries), withoutImplied(new Map(entries))];
    const above = (graph: typeof all, starts: string[]): Set<string> =>
      reachable(starts, (node) => graph.get(node)!);
    const half = layOut(new Map(entries.slice(0, entries.length / 2)));
    for (const points of [layOut(fewest), fittedIn(fewest, half)]) {
      expect(new Set([...points.values()].map(({ x, y }) => `${x} ${y}`)).size).toBe(all.size);
      for (const [node, parents] of fewest) {
        expect(parents.every((it) => points.get(it)!.x < points.get(node)!.x)).toBe(true);
      }
    }
    for (const [node, parents] of fewest) {
      expect(above(fewest, [node])).toEqual(above(all, [node]));
      const indirect = above(
        fewest,
        parents.flatMap((parent) => fewest.get(parent)!),
      );
      expect(parents.filter((parent) => indirect.has(parent))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 60 });
});
