import { expect, onTestFinished, test } from 'vitest';
import { openDolphinScheduler } from '../../sources/dolphinscheduler/source';
import { handMade } from '../../sources/dolphinscheduler/testing/schedulers';
import { StandInApi } from '../../sources/dolphinscheduler/testing/stand-in-api';
import { emptyStoreUrl, testStore } from '../../testing/stores';
import { Attempts } from './attempts';
import { Directory } from './directory';
import { identify } from './sign-in';

async function setUp() {
  const { url, db } = await handMade('sqlite');
  const api = await StandInApi.start({
    url,
    users: [
      { name: 'reader', password: 'right' },
      { name: 'left', password: 'right', disabled: true },
      { name: 'admin', password: 'the scheduler’s', admin: true },
    ],
  });
  onTestFinished(() => api.close());
  const source = await openDolphinScheduler({ url, zone: 'UTC', apiUrl: null });
  onTestFinished(() => source.close());
  const directory = new Directory(() => source.readAccounts!());
  const gatekeepers = {
    settings: { adminPassword: 'local', directories: [{ id: null, apiUrl: api.url }] },
    attempts: new Attempts(await testStore(await emptyStoreUrl('sqlite'))),
    directoryOf: () => directory,
  };
  const signIn = (name: string, password: string, id: string | null = null) =>
    identify({ name, password, source: id, address: 'here' }, gatekeepers);
  return { api, db, signIn };
}

test('the scheduler decides who its users are, and is never signed out of', async () => {
  const { api, db, signIn } = await setUp();
  expect(await signIn('reader', 'right')).toEqual({
    kind: 'scheduler',
    source: null,
    userId: 101,
    name: 'reader',
  });
  expect(await signIn('admin', 'the scheduler’s')).toMatchObject({ kind: 'scheduler' });
  expect(await signIn('reader', 'local')).toBe('wrong');
  expect(await signIn('left', 'right')).toBe('wrong');
  expect(await signIn('reader', 'right', 'unknown')).toBe('wrong');
  expect(new Set(api.requests)).toEqual(new Set(['POST /login', 'GET /users/get-user-info']));

  await db.update('t_ds_user', 101, { user_name: 'of another scheduler' });
  expect(await signIn('reader', 'right')).toBe('no-permissions');
});

test('only wrong guesses count, and after five even the right password is not tried', async () => {
  const { api, signIn } = await setUp();
  for (let count = 0; count < 6; count++)
    expect(await signIn('reader', 'right')).not.toBeTypeOf('string');
  for (let count = 0; count < 5; count++) expect(await signIn('reader', 'guess')).toBe('wrong');
  api.requests.length = 0;
  expect(await signIn('reader', 'right')).toBe('too-many');
  expect(api.requests).toEqual([]);
});

test('while the API is down the local administrator gets in, but cannot be guessed at', async () => {
  const { api, signIn } = await setUp();
  api.down();
  expect(await signIn('admin', 'local')).toEqual({ kind: 'local' });
  for (let count = 0; count < 6; count++) expect(await signIn('reader', 'right')).toBe('api-down');
  for (let count = 0; count < 5; count++) expect(await signIn('admin', 'guess')).toBe('api-down');
  expect(await signIn('admin', 'local')).toBe('too-many');
});
