import type { Account, Accounts } from '../../model/account';
import { groupBy } from '../../model/collections';
import { asText, text } from '../sql';
import type { Connection } from './schema';

const ADMIN_USER = 0;
const ENABLED = 1;
/** Every grant has it up to 3.1. From 3.2 a grant can be for reading only. */
const WRITE_PERMISSION = 7;

/** The API's lists of projects do not tell reading from writing, so the tables are asked. */
export async function readAccounts({ db, tables }: Connection): Promise<Accounts> {
  const code = asText(db, 'p.code');
  const users = await db.query(
    `SELECT id, user_name, user_type FROM t_ds_user WHERE state = ${ENABLED}`,
  );
  const granted = await db.query(
    `SELECT g.user_id, ${code} AS code, g.perm
      FROM t_ds_relation_project_user g JOIN ${tables.project} p ON p.id = g.project_id`,
  );
  const owned = await db.query(
    `SELECT p.user_id, ${code} AS code, ${WRITE_PERMISSION} AS perm FROM ${tables.project} p`,
  );
  const grants = groupBy([...granted, ...owned], (row) => Number(row.user_id));

  return new Map(
    users.map((user): [number, Account] => {
      const projects = new Map<string, 'read' | 'write'>();
      for (const { code, perm } of grants.get(Number(user.id)) ?? []) {
        if (projects.get(text(code)) === 'write') continue;
        projects.set(text(code), Number(perm) === WRITE_PERMISSION ? 'write' : 'read');
      }
      const admin = text(user.user_type) === String(ADMIN_USER);
      return [Number(user.id), { name: text(user.user_name), admin, projects }];
    }),
  );
}
