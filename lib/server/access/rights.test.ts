import { expect, test } from 'vitest';
import type { Account } from '../../model/account';
import { rightsOf, type Setting } from './rights';

const SOURCES: Setting['sources'] = [
  { id: null, kind: 'dolphinscheduler' },
  { id: 'air', kind: 'airflow' },
  { id: 'east', kind: 'dolphinscheduler' },
];
const CODES = ['1', '2', '3', 'air~', 'east~1', 'east~2', 'east~3'];
const projects: Account['projects'] = new Map([
  ['1', 'write'],
  ['2', 'read'],
]);

function reach(source: string | null, admin: boolean, confirmed = true, sources = SOURCES) {
  const rights = rightsOf(
    { account: { name: 'etl', admin, projects }, source, confirmed },
    { sources, secret: 'secret', words: { workflow: '', project: '', person: '' } },
  );
  return {
    admin: rights.admin,
    reads: CODES.filter(rights.canRead),
    writes: CODES.filter(rights.canWrite),
  };
}

test('an account opens only its own scheduler’s projects, though another has the same codes', () => {
  expect(reach(null, false)).toEqual({ admin: false, reads: ['1', '2'], writes: ['1'] });
  expect(reach('east', false)).toMatchObject({ reads: ['east~1', 'east~2'], writes: ['east~1'] });
});

test('only the first scheduler’s administrators get Airflow, and neither gets the other’s', () => {
  expect(reach(null, true)).toMatchObject({ admin: false, writes: ['1', '2', '3', 'air~'] });
  expect(reach('east', true).reads).toEqual(['east~1', 'east~2', 'east~3']);
  expect(reach(null, true, true, SOURCES.slice(0, 2)).admin).toBe(true);
});

test('rights that cannot be confirmed allow no writing, even to an administrator', () => {
  expect(reach(null, false, false)).toMatchObject({ reads: ['1', '2'], writes: [] });
  expect(reach(null, true, false, SOURCES.slice(0, 1))).toEqual({
    admin: false,
    reads: ['1', '2', '3'],
    writes: [],
  });
});
