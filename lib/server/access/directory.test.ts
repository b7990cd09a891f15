import { expect, test } from 'vitest';
import type { Account, Accounts } from '../../model/account';
import { MINUTE, SECOND } from '../../model/time';
import { Directory } from './directory';

const account: Account = { name: 'etl', admin: false, projects: new Map() };

function setUp() {
  const state = { now: 0, reads: 0, accounts: new Map([[1, account]]) as Accounts | null };
  const directory = new Directory(
    async () => {
      state.reads++;
      if (!state.accounts) throw new Error('The database is down');
      return state.accounts;
    },
    () => state.now,
  );
  return { state, directory };
}

test('viewers share one reading, and a minute-old one is never relied on unasked', async () => {
  const { state, directory } = setUp();
  await Promise.all([1, 1, 2].map((id) => directory.lookUp(id)));
  state.now = 4 * SECOND;
  expect(await directory.lookUp(1)).toEqual({ account, confirmed: true });
  expect(state.reads).toBe(1);

  Object.assign(state, { now: MINUTE, accounts: new Map() });
  expect(await directory.lookUp(1)).toBeNull();
});

test('while the database is down, rights are first unconfirmed and then unknown', async () => {
  const { state, directory } = setUp();
  await directory.lookUp(1);
  Object.assign(state, { now: MINUTE, accounts: null });
  expect(await directory.lookUp(1)).toEqual({ account, confirmed: false });
  state.now = 15 * MINUTE;
  expect(await directory.lookUp(1)).toBe('unknown');

  Object.assign(state, { now: 16 * MINUTE, accounts: new Map([[1, account]]) });
  expect(await directory.lookUp(1)).toEqual({ account, confirmed: true });
});
