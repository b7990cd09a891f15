import { Catalogs } from '../lineage/catalogs';
import { piecesOf } from '../lineage/sql/tokens';

export type Piece = ReturnType<typeof piecesOf>[number];

/** Hive's commands take bare paths, where a wildcard or the `#` of an alias starts no comment. */
const COMMAND =
  /(?:^|;)[ \t]*(?:add[ \t]+(?:jar|file|archive)|dfs[ \t]|set[ \t]+\w+[.:])[^;\n]*/gim;
const IN_PATH = /(?<=\S)(?:#|\/\*)/g;

/** Spark speaks as Hive does, and StarRocks as Doris. */
export function dialectOf(engine: string): string {
  return new Catalogs({}).ofDataSource({ name: engine, engine }).engine;
}

/** The same text at the same offsets, with nothing in a path that looks like a comment. */
export function withPlainPaths(sql: string, dialect: string): string {
  if (dialect !== 'hive') return sql;
  return sql.replace(COMMAND, (command) =>
    command.replace(IN_PATH, (mark) => '_'.repeat(mark.length)),
  );
}

/** All of the script, as it is written. */
export function scriptPieces(sql: string, dialect: string): Piece[] {
  let end = 0;
  return piecesOf(withPlainPaths(sql, dialect), dialect).map(({ text, blank }) => {
    end += text.length;
    return { text: sql.slice(end - text.length, end), blank };
  });
}
