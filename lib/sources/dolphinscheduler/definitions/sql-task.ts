import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Statement } from '../../../scaffold/types';
import { PARAMS_OF_2_0, TASK_DEFAULTS, type TaskJson } from './definition';

export interface DataSourceRef {
  /** 0 while none has been chosen. */
  id: number;
  /** `HIVE`, `POSTGRESQL`, ... */
  type: string;
}

/** What a task's description says about its origin. Unlike its parameters, that outlives an edit. */
interface Stamp {
  file: string;
  /** Digests of the SQL and of the files waited for, as they were last written. */
  sql: string;
  after: string;
}

const STAMP = /\[rerunway ([^]+) ([\da-f]{8})-([\da-f]{8})\]/;
/** 3.2 and later would cut these up wrongly. */
const HAS_INNER_END = /;\n|\$\w*\$[^]*;/;
const NO_MAIN: Statement = { text: 'SELECT 1', returnsRows: true };

const statementList = z.array(z.string()).catch([]);

/**
 * 2.0 never splits a task's SQL, 3.0 and 3.1 do at a separator, and later releases in their own
 * ways. But all run each pre- and post-statement whole, in order and on one connection. So the
 * query, or else the longest statement, is the main one, and the others go around it.
 */
export function sqlParams(statements: Statement[]): Record<string, unknown> {
  const [main = NO_MAIN] = statements
    .filter(({ text, returnsRows }) => returnsRows || !HAS_INNER_END.test(text))
    .sort((a, b) => Number(b.returnsRows) - Number(a.returnsRows) || b.text.length - a.text.length);
  const texts = statements.map(({ text }) => text);
  const at = main === NO_MAIN ? texts.length : statements.indexOf(main);
  return {
    sql: main.text,
    sqlType: main.returnsRows ? '0' : '1',
    preStatements: texts.slice(0, at),
    postStatements: texts.slice(at + 1),
  };
}

/** All that a SQL task runs, as one script. */
export function scriptOf(params: TaskJson['taskParams']): string {
  const { preStatements, sql, postStatements } = params;
  const texts = [
    ...statementList.parse(preStatements),
    String(sql ?? ''),
    ...statementList.parse(postStatements),
  ];
  return texts.map((text) => `${text.trim().replace(/;$/, '')};\n`).join('');
}

export function digestOf(value: string | readonly string[]): string {
  const text = typeof value === 'string' ? value : value.toSorted().join('\n');
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}

export function stampOf({ taskType, description }: TaskJson): Stamp | null {
  const [, file, sql = '', after = ''] = STAMP.exec(description ?? '') ?? [];
  return taskType === 'SQL' && file ? { file, sql, after } : null;
}

/** The rest of the description is people's own. */
export function stamped(description: string, { file, sql, after }: Stamp): string {
  const stamp = `[rerunway ${file} ${sql}-${after}]`;
  if (STAMP.test(description)) return description.replace(STAMP, () => stamp);
  return description ? `${description}\n${stamp}` : stamp;
}

export function dataSourceOf({ taskParams }: TaskJson): DataSourceRef {
  return { id: Number(taskParams.datasource) || 0, type: String(taskParams.type) };
}

/** With no SQL or data source yet. */
export function blankSqlTask(code: number, name: string): TaskJson {
  return {
    code,
    name,
    ...TASK_DEFAULTS,
    taskType: 'SQL',
    taskParams: { localParams: [], resourceList: [], displayRows: 10, ...PARAMS_OF_2_0 },
  };
}
