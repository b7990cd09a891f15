import path from 'node:path';
import { createTranslator } from 'next-intl';
import messages from '../i18n/messages/en/scaffold.json';
import type { FolderContents } from '../scaffold/folder';
import { scaffoldOf } from '../scaffold/scaffold';
import { findingsOf, type ReadingOptions, type Scaffold } from '../scaffold/types';
import { findingValues, summaryValues } from '../scaffold/words';
import type { WorkflowFlags } from './workflow';

const MAX_NAME = 200;
const SHOWN = { note: 20, doubt: 200, error: 200, inputs: 10 };
const t = createTranslator({ locale: 'en', messages });

/** Names and SQL are other people's text, and must not steer the terminal. */
export function say(line: string): void {
  console.log(line.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD'));
}

export function sayList(title: string, lines: string[], limit = Infinity): void {
  if (lines.length === 0) return;
  const rest = lines.length > limit ? [`and ${lines.length - limit} more`] : [];
  say([`\n${title}`, ...lines.slice(0, limit), ...rest].join('\n  '));
}

export function workflowName(folder: string, flags: WorkflowFlags): string {
  const name = (flags.name ?? path.basename(path.resolve(folder))).normalize().trim();
  if (name && name.length <= MAX_NAME) return name;
  throw new Error(`Give the workflow a --name of 1 to ${MAX_NAME} characters.`);
}

/** Prints the summary and the findings, and throws unless the order can be trusted. */
export async function checkedScaffold(
  contents: FolderContents,
  options: ReadingOptions,
  flags: WorkflowFlags,
): Promise<Scaffold> {
  const scaffold = await scaffoldOf(contents, options);
  const { inputs, unsetParameters } = scaffold;
  const [errors, doubts] = [findingsOf(scaffold, 'error'), findingsOf(scaffold, 'doubt')];
  if (errors.length === 0) {
    say(t('summary', summaryValues(scaffold)));
    sayList(`${t('inputs')}:`, inputs, SHOWN.inputs);
    if (unsetParameters.length > 0) say(`\n${t('unset', { names: unsetParameters.join(', ') })}`);
  }
  for (const severity of ['note', 'doubt', 'error'] as const) {
    const lines = findingsOf(scaffold, severity).map((finding) =>
      t(`findings.${finding.kind}`, findingValues(finding)),
    );
    sayList(`${t(`severity.${severity}`)}:`, lines, SHOWN[severity]);
  }
  if (errors.length > 0) throw new Error(`\nNothing was written. ${t('advice.error')}`);
  if (doubts.length > 0 && !flags.acceptUnread) {
    throw new Error(
      `\nNothing was written. ${t('advice.doubt')}\nThe scripts were read as ${options.engine.toUpperCase()}. --accept-unread goes on with what could be read.`,
    );
  }
  return scaffold;
}
