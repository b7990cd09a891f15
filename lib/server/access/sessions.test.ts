import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DAY, MINUTE } from '../../model/time';
import { serverSecret } from '../../store/access';
import { emptyStoreUrl, STORE_TEST_ENGINES, testStore } from '../../testing/stores';
import { Attempts } from './attempts';
import { Sessions } from './sessions';

const LOCAL = { kind: 'local' } as const;

function skipAhead(milliseconds: number): void {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + milliseconds });
  onTestFinished(() => void vi.useRealTimers());
}

describe.each(STORE_TEST_ENGINES)('%s', (engine) => {
  async function twoReplicas() {
    const url = await emptyStoreUrl(engine);
    return [await testStore(url), await testStore(url)] as const;
  }

  test('a session holds on any replica until sign-out, a new password or the next day', async () => {
    const [first, second] = await twoReplicas();
    const secrets = await Promise.all([serverSecret(first), serverSecret(second)]);
    const here = new Sessions(first, secrets[0], 'password');
    const there = new Sessions(second, secrets[1], 'password');
    const [cookie, other] = [await here.begin(LOCAL), await here.begin(LOCAL)];
    expect(await there.identityOf(cookie)).toEqual(LOCAL);

    expect(await new Sessions(second, secrets[1], 'changed').identityOf(cookie)).toBeNull();
    expect(await new Sessions(second, secrets[1], null).identityOf(cookie)).toBeNull();
    for (const damaged of ['', 'x', cookie.replace(/\*(\d{13})\*/, '*9$1*'), cookie.slice(0, -9)])
      expect(await here.identityOf(damaged)).toBeNull();

    await there.end(cookie);
    expect(await here.identityOf(cookie)).toBeNull();
    expect(await here.identityOf(other)).toEqual(LOCAL);
    skipAhead(DAY);
    expect(await here.identityOf(other)).toBeNull();
  });

  test('five attempts get through, however they are spread or spelled, and then time must pass', async () => {
    const replicas = (await twoReplicas()).map((store) => new Attempts(store));
    const names = ['etl', 'ETL', 'étl', 'etl ', 'Etl', 'etl', 'etl', 'etl'];
    const allowed = await Promise.all(
      names.map((name, index) => replicas[index % 2]!.allow({ name, address: 'a' })),
    );
    expect(allowed.filter(Boolean)).toHaveLength(5);
    expect(await replicas[0]!.allow({ name: 'etl', address: 'b' })).toBe(true);
    skipAhead(5 * MINUTE + 1);
    expect(await replicas[0]!.allow({ name: 'etl', address: 'a' })).toBe(true);
  });

  test('neither many addresses nor many names escape a limit', async () => {
    const attempts = new Attempts(await testStore(await emptyStoreUrl(engine)));
    const passed = { addresses: 0, names: 0 };
    for (let index = 0; index < 55; index++) {
      passed.addresses += Number(await attempts.allow({ name: 'etl', address: `${index}` }));
      passed.names += Number(await attempts.allow({ name: `user${index}`, address: 'a' }));
    }
    expect(passed).toEqual({ addresses: 30, names: 50 });
  });
});
