import type { Database } from '../../sources/database';

const GRANTEE = `CONCAT('''', REPLACE(CURRENT_USER(), '@', '''@'''), '''')`;
const DESTROYS = `grantee = ${GRANTEE} AND privilege_type IN ('DELETE', 'DROP', 'ALTER')`;

/** MySQL's list of columns knows of roles, but only of INSERT and UPDATE. */
const WRITE_GRANTS = {
  mysql: `SELECT 1 FROM information_schema.columns
      WHERE table_schema = DATABASE() AND privileges REGEXP 'insert|update'
    UNION SELECT 1 FROM information_schema.user_privileges WHERE ${DESTROYS}
    UNION SELECT 1 FROM information_schema.schema_privileges
      WHERE DATABASE() LIKE table_schema AND ${DESTROYS}
    UNION SELECT 1 FROM information_schema.table_privileges
      WHERE table_schema = DATABASE() AND ${DESTROYS}`,
  postgresql: `SELECT 1 FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND nspname = ANY (current_schemas(false))
      AND (has_table_privilege(pg_class.oid, 'DELETE, TRUNCATE')
        OR has_any_column_privilege(pg_class.oid, 'INSERT, UPDATE'))
    LIMIT 1`,
};

/** Asks the catalog, and tries no write. A SQLite file has no accounts. */
export async function mayWrite(db: Database): Promise<boolean> {
  return db.engine !== 'sqlite' && (await db.query(WRITE_GRANTS[db.engine])).length > 0;
}
