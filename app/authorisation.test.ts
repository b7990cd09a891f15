import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { expect, test } from 'vitest';

/** Each turns a stranger away. The last three also give only the viewer's part of the snapshot. */
const GUARDS = /\b(apiHandler|currentViewer|shownSnapshot|daySnapshot|loadDay)\(/;
/** These reach every project's data, so whatever calls one must weigh the viewer's rights. */
const UNFILTERED = /\b(roomOf|listPlans|surroundings|store)\(|\.(snapshot|glance|commanderOf)\(/;
const USES_RIGHTS = /\bviewer[,)]|\bviewer\.(admin|canRead|canWrite)\b/;

/** What answers strangers, and why it may. */
const OPEN = {
  'app/api/session/route.ts GET': 'tells them only that they are strangers',
  'app/api/v1/health/route.ts GET': 'tells them only whether it is ready',
  'app/api/v1/openapi.json/route.ts GET': 'is the same for every installation',
  'app/sign-in/page.tsx SignInPage': 'is the way in',
  'components/plan/actions.ts changePlan': 'refuses them in a reply, so that no tick is lost',
  'components/shell/actions.ts savePreference': 'sets their own cookie',
  'components/shell/session-actions.ts signIn': 'is the way in',
  'components/shell/session-actions.ts signOut': 'ends their own session',
};

const files = ['app', 'components', 'lib']
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((file) =>
      `${folder}/${file}`.replaceAll('\\', '/'),
    ),
  )
  .filter((file) => /\.tsx?$/.test(file) && !/\.test\.ts$|^lib\/generated/.test(file))
  .map((file) => ({ file, text: readFileSync(file, 'utf8') }));

/** What a file exports, each with its own text and that of the file's functions that it names. */
function entriesOf(file: string, text: string): { name: string; code: string }[] {
  const { statements } = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const functions = statements.filter(ts.isFunctionDeclaration);
  return statements.flatMap((statement) => {
    const own = statement.getText();
    if (!/^export (?!type|interface|const [a-z])/.test(own)) return [];
    if (/^export \{( (GET|POST) as \w+,?)+ \};$/.test(own)) return [];
    const name = /(?:function|const) (\w+)/.exec(own)?.[1] ?? own;
    const called = functions.filter((it) => new RegExp(`\\b${it.name?.text}\\(`).test(own));
    return { name, code: [own, ...called.map((it) => it.getText())].join('\n') };
  });
}

const entries = files
  .filter(
    ({ file, text }) => /^app\/.*\b(page|route)\.tsx?$/.test(file) || /^'use server'/m.test(text),
  )
  .flatMap(({ file, text }) =>
    entriesOf(file, text).map(({ name, code }) => ({ id: `${file} ${name}`, name, code })),
  )
  // A title that is only a translation gives nothing away.
  .filter(({ name, code }) => name !== 'generateMetadata' || /params|monitor/i.test(code));

test('every page, route and action turns strangers away, but for those listed', () => {
  const open = entries.filter(({ code }) => !GUARDS.test(code)).map(({ id }) => id);
  expect(open.sort()).toEqual(Object.keys(OPEN).sort());
});

test('none reaches for the whole data without weighing the viewer’s rights', () => {
  const reaching = entries.filter(({ id, code }) => UNFILTERED.test(code) && !(id in OPEN));
  expect(reaching.length).toBeGreaterThan(5);
  expect(reaching.filter(({ code }) => !USES_RIGHTS.test(code)).map(({ id }) => id)).toEqual([]);
});

test('no action is declared inside a function, where the tests above would miss it', () => {
  expect(files.filter(({ text }) => /^ +'use server'/m.test(text)).map(({ file }) => file)).toEqual(
    [],
  );
});
