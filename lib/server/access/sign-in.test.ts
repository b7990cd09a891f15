import { expect, onTestFinished, test, vi } from 'vitest';
import { DsApi } from '../../sources/dolphinscheduler/api/client';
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
  const signIn = (name: string, password: string, id: string | null = null, address = 'here') =>
    identify({ name, password, source: id, address }, gatekeepers);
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

test('guesses from elsewhere, or at other names, do not lock out the local administrator', async () => {
  const { signIn } = await setUp();
  for (let count = 0; count < 30; count++) await signIn('admin', 'guess', null, `${count}`);
  for (let count = 0; count < 50; count++) await signIn(`user${count}`, 'guess');
  expect(await signIn('admin', 'the scheduler’s', null, 'there')).toBe('too-many');
  expect(await signIn('reader', 'right')).toBe('too-many');
  expect(await signIn('admin', 'local')).toEqual({ kind: 'local' });

  for (let count = 0; count < 5; count++) expect(await signIn('admin', 'guess')).toBe('too-many');
  expect(await signIn('admin', 'local')).toBe('too-many');
});

test('a login that fails inside the scheduler is not a wrong password', async () => {
  const { signIn } = await setUp();
  const send = vi.spyOn(DsApi.prototype, 'send');
  onTestFinished(() => send.mockRestore());
  send.mockResolvedValue({ status: 200, code: 10043, msg: 'user login failure' });
  for (let count = 0; count < 6; count++) expect(await signIn('reader', 'right')).toBe('api-down');
});

test.each([
  [['192.0.2.7', '192.0.2.7:4000', '::ffff:192.0.2.7', '[::ffff:192.0.2.7]:4001'], '192.0.2.8'],
  [
    ['2001:db8::1', '2001:DB8:0:0:1::', '[2001:db8::2]:4000', '2001:db8::3%eth0'],
    '2001:db8:0:1::1',
  ],
])('%j share one count, and %s has its own', async (spellings, other) => {
  const { signIn } = await setUp();
  for (const address of [...spellings, spellings[0]]) await signIn('admin', 'guess', null, address);
  expect(await signIn('admin', 'local', null, spellings[0])).toBe('too-many');
  expect(await signIn('admin', 'local', null, other)).toEqual({ kind: 'local' });
});
