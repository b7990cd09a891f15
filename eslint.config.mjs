import nextVitals from 'eslint-config-next/core-web-vitals';
import nextTypeScript from 'eslint-config-next/typescript';
import { defineConfig, globalIgnores } from 'eslint/config';

const TESTS = ['**/*.test.ts', '**/*.spec.ts', '**/testing/**'];
const PURE_FOLDERS = ['schedule', 'parameters', 'lineage', 'graph', 'day', 'plan', 'follow-on'];
const TAKE_NOW = 'Pure folders take `now` as an argument.';

export default defineConfig([
  globalIgnores(['.next*/', 'dist/', 'lib/generated/', 'next-env.d.ts', 'test-results/']),
  ...nextVitals,
  ...nextTypeScript,
  {
    files: ['**/*.ts', '**/*.tsx'],
    ignores: TESTS,
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: PURE_FOLDERS.map((folder) => `lib/${folder}/**`),
    ignores: TESTS,
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex:
                '^(@prisma/|next|react|pg$|mariadb$|@libsql/|(node:)?(fs|net|https?|child_process))|/(generated|server|store|sources)/',
              message: 'Pure folders do no I/O.',
            },
          ],
        },
      ],
      'no-restricted-globals': ['error', 'fetch'],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: TAKE_NOW },
        { object: 'DateTime', property: 'now', message: TAKE_NOW },
      ],
    },
  },
]);
