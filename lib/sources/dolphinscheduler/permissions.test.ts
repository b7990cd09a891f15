import { describe, expect, onTestFinished, test } from 'vitest';
import { testEngines } from '../../testing/databases';
import { openDolphinScheduler } from './source';
import { handMade } from './testing/schedulers';

const BIG_CODE = '9007199254740993';

describe.each(testEngines())('%s', (engine) => {
  test.each(['2.0', '3.2', '3.4'] as const)(
    '%s tells owners, writers and readers apart',
    async (version) => {
      const { url, db } = await handMade(engine, { version });
      const user = (id: number, user_name: string, user_type = 1, state = 1) => ({
        id,
        user_name,
        user_type,
        state,
      });
      await db.insert('t_ds_user', [
        user(11, 'root', 0),
        user(12, 'owner'),
        user(13, 'guest'),
        user(14, 'left', 0, 0),
      ]);
      const made = { create_time: 0, update_time: 0 };
      await db.insert('t_ds_project', [
        { ...made, id: 21, code: BIG_CODE, name: 'ads', user_id: 12 },
        { ...made, id: 22, code: '5', name: 'ods', user_id: 11 },
      ]);
      await db.insert('t_ds_relation_project_user', [
        { user_id: 12, project_id: 21, perm: 2 },
        { user_id: 13, project_id: 21, perm: 2 },
        { user_id: 13, project_id: 22, perm: 7 },
        { user_id: 13, project_id: 99, perm: 7 },
      ]);
      const source = await openDolphinScheduler({ url, zone: 'UTC', apiUrl: null });
      onTestFinished(() => source.close());

      const accounts = await source.readAccounts!();
      const grants = (id: number) => Object.fromEntries(accounts.get(id)!.projects);
      expect(accounts.get(11)).toMatchObject({ name: 'root', admin: true });
      expect(accounts.get(12)).toMatchObject({ name: 'owner', admin: false });
      expect(grants(12)).toEqual({ [BIG_CODE]: 'write' });
      expect(grants(13)).toEqual({ [BIG_CODE]: 'read', 5: 'write' });
      expect(accounts.has(14)).toBe(false);
    },
  );
});
