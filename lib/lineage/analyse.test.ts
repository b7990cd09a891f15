import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { maskCredentials } from './mask';
import { brief, lineageOf, lineagesOf } from './testing/read';
import type { Script } from './types';

const sql = (text: string, name?: string, engine = 'hive'): Script[] => [
  { taskType: 'SQL', text, dataSource: name ? { name, engine } : undefined },
];

it('reads on after a Hive path that looks like a comment', () => {
  const script =
    'add jar hdfs:///udf/*.jar;\nadd archive x.zip#x;\ninsert into d.b select * from d.a';
  expect(brief(lineagesOf([sql(script)])[0]!)).toMatch(/^d\.a -> d\.b/);
});

describe('what other tasks tell', () => {
  it('follows a view that another task defines', () => {
    const [, reader] = lineagesOf([
      sql('create view d.v as select * from d.a'),
      sql('select * from d.v'),
    ]);
    expect(brief(reader!)).toBe('d.a ->');
    expect(reader!.reads[0]!.evidence).toBe('from d.v → from d.a');
  });

  it("leads an external table's folder to the table", () => {
    const [, exporter] = lineagesOf([
      sql("create external table ads.a (id int) location 'hdfs://nn/dw/ads/a/'"),
      [
        {
          taskType: 'SQOOP',
          text: 'sqoop export --connect jdbc:mysql://db/bi --table a --export-dir /dw/ads/a',
        },
      ],
    ]);
    expect(brief(exporter!)).toBe('ads.a -> mysql:bi.a(append part)');
  });

  it('joins an import to its LOAD DATA through the folder', () => {
    const text =
      'sqoop import --connect jdbc:mysql://db/shop --table a --target-dir /in/a/$[yyyyMMdd-1] --delete-target-dir';
    const load = sql("load data inpath '/in/a/$[yyyyMMdd-1]' into table ods.a");
    expect(lineagesOf([[{ taskType: 'SQOOP', text }], load]).map(brief)).toEqual([
      'mysql:shop.a -> path:/in/a[-1](reload part)',
      'path:/in/a[-1] -> ods.a(append part)',
    ]);
  });

  it('says so when a short name may be a table that others name in full', () => {
    const [, reader] = lineagesOf([
      sql('insert into dw.a select 1'),
      sql('select * from a', 'lake'),
    ]);
    expect(brief(reader!)).toBe(
      '@lake.a -> !needs-alias: "lake": "hive.dw" (hive:@lake.a = hive:dw.a?)',
    );
  });

  it('ignores dates in a column that the table is not written by', () => {
    const [, reader] = lineagesOf([
      sql("insert overwrite table d.a partition (dt='$[yyyyMMdd-1]') select 1"),
      sql("select * from d.a where joined_date = '$[yyyyMMdd-7]'"),
    ]);
    expect(brief(reader!)).toBe('d.a ->');
  });
});

describe('limits', () => {
  it.each([
    ['a long script', 'SQL', 'x'.repeat(300_001)],
    ['deep brackets', 'SQL', `select ${'('.repeat(65)}`],
    ['a function that calls itself', 'SHELL', 'f() { f; }; f'],
    ['a value that keeps doubling', 'SHELL', 'a=x; for i in {1..40}; do a=$a$a; done'],
    ['loops within loops', 'SHELL', 'for a in {1..999}; do for b in {1..999}; do :; done; done'],
    ['expansions within expansions', 'SHELL', '$('.repeat(400_000)],
    ['an endless command', 'SHELL', `hive ${'a '.repeat(6000)}`],
    ['a great many queries', 'SQL', 'select 1;'.repeat(9000)],
    [
      'many tables under one long condition',
      'SQL',
      `select 1 from a ${'join b on a.x = b.x '.repeat(60)} where x in (${'1,'.repeat(8000)}1);`.repeat(
        3,
      ),
    ],
    [
      'a great many dates',
      'SQL',
      Array.from({ length: 600 }, (_, days) => `$[yyyyMMdd-${days}]`).join(),
    ],
    ['a deep job', 'SEATUNNEL', 'a {'.repeat(100)],
  ])('refuses %s', (_, taskType, text) => {
    expect(lineageOf(taskType, text).unread.map(({ reason }) => reason)).toEqual(['too-large']);
  });

  it.each([' or a = 1', ' + 1', '::int', ' is null', ' union select 1'])(
    'survives a long chain of%s',
    (link) => {
      expect(brief(lineageOf('SQL', `select 1 from d.a where a${link.repeat(9000)}`))).toBe(
        'd.a -> !approximate',
      );
      expect(brief(lineageOf('SQL', 'select 1 from d.a'))).toBe('d.a ->');
    },
  );

  it('answers for any mix of fragments, and lets no marker out', () => {
    const fragments =
      `select from join insert overwrite into table partition with as create drop alter rename to update set delete merge using load data label
      use where d.a t ( ) , ; ' " \` = . \${x} $[yyyyMMdd] $1 $( { } [ ] | && > <<E hive -e sqoop import --table if then fi for in do done case esac source sink`.split(
        /\s+/,
      );
    const texts = fc
      .array(fc.constantFrom(...fragments, '\n'), { maxLength: 25 })
      .map((words) => words.join(' '));
    fc.assert(
      fc.property(
        fc.constantFrom('SQL', 'SHELL', 'DATAX', 'SEATUNNEL'),
        texts,
        (taskType, text) => {
          expect(JSON.stringify(lineageOf(taskType, text))).not.toMatch(/[\uE000\uE001]/);
        },
      ),
      { seed: 4, numRuns: 1000 },
    );
  });
});

describe('credentials', () => {
  it.each([
    'mysql -uroot -phunter2 -e x',
    "beeline -n etl -p 'hunter2 hunter2'",
    'sqoop import --password hunter2 --table a',
    'export MYSQL_PWD=hunter2',
    'db_pass="a hunter2"',
    '{"password" : "a\\"hunter2"}',
    '{\\"password\\":\\"hunter2\\"}',
    '"fs.s3a.secret.key" = "hunter2"',
    'jdbc:mysql://db/a?user=u&password=hunter2',
    'postgresql://etl:hunter2@db/a',
    'curl -u root:hunter2 http://fe',
    'curl -H "Authorization: Bearer hunter2"',
    'https://chat.example/send?key=hunter2',
    "create user a identified by 'hunter2'",
    'sqlplus -s etl/hunter2@db',
    "aes_decrypt(unhex(phone), 'hunter2')",
    '密码：hunter2',
  ])('masks %s', (text) => {
    expect(maskCredentials(text)).toContain('***');
    expect(maskCredentials(text)).not.toContain('hunter2');
  });

  it.each([
    `hive -e "select * from a join mysql('h', 'd', 't', 'etl', 'hunter2') m"`,
    `psql -c "delete from a where pgp_sym_decrypt(x, 'hunter2') = y"`,
    `hive -e "slect decode(a, 'hunter2') from a"`,
    'hadoop distcp -D fs.s3a.secret.key=hunter2 s3a://AK:a/hunter2@b/x /user/hive/warehouse/d.db/t',
    'mysql -h db -uroot -p hunter2 -e "insert into t select 1"',
    'sqoop import --connect jdbc:postgresql://etl:a@hunter2@db/shop --table a --hive-import',
    'beeline <<E\n!connect jdbc:hive2://h:10000/dw etl hunter2\nselect 1;\nE',
  ])('lets nothing out of %s', (script) => {
    const { reads, writes, unread } = lineageOf('SHELL', script);
    expect([...reads, ...writes, ...unread]).not.toEqual([]);
    expect(JSON.stringify([reads, writes, unread])).not.toContain('hunter2');
  });

  it('leaves ordinary text alone', () => {
    const text = 'mysql -P9030 -e "select task from dw.user_password_log where dt = \'1\'"';
    expect(maskCredentials(text)).toBe(text);
  });

  it('keeps them out of evidence, however they arrive', () => {
    const script = `DB_PASS=hunter2; hive -e "select 1 from d.a where k = '$DB_PASS' and j = '\${api_token}' and password = 'hunter2'"`;
    const lineage = lineageOf('SHELL', script, { parameters: { api_token: 'hunter2' } });
    expect(lineage.reads[0]!.evidence).toBe(
      "from d.a where k = '$DB_PASS' and j = '${api_token}' and password = ***",
    );
  });
});
