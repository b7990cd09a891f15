/** Finds the time parameters in effect in a workflow, and keeps nothing else of any value. */
import type { Parameters, Task, Workflow } from '../model/catalog';
import { sharedCache } from '../model/shared';
import { isBefore } from '../model/version';
import { isTimePlaceholder, type Scope } from './placeholders';

export type ParameterSource = 'script' | 'local' | 'upstream' | 'global' | 'project';

export interface TimePiece {
  placeholder: string;
  scope: Scope;
  /**
   * `clock`: this version ignores the schedule time here. `unreplaced`: it leaves the text as it
   * is. `run-time`: part of it comes from an upstream task.
   */
  quirk: 'clock' | 'unreplaced' | 'run-time' | null;
  inSubWorkflow?: boolean;
}

export interface TimeUse {
  /** The parameter's name, or the placeholder itself when it is written in a script. */
  name: string;
  source: ParameterSource;
  /** Sources that give the same name a value, and lose. */
  overrides: ParameterSource[];
  /** The tasks in which it has this value. */
  tasks: Task[];
  /** Placeholders and the punctuation between them. Empty for a value from an upstream task. */
  pieces: (TimePiece | string)[];
}

/** What stands in for text that is no part of a date, and so may be a secret. */
const HIDDEN = '…';
const DATE_PUNCTUATION = /^(?:[-_/:.~, ]\d{0,2}|0[01]){0,4}$/;
const REFERENCE = /\$\{([^${}]{1,100})\}/g;
/** One capture, so that splitting on it alternates between plain text and tokens. */
const TOKEN = /(\$\[(?:[^$\]]|\$\{[^${}]{1,100}\}){1,200}\]|[$!]\{[^${}]{1,100}\})/;
/** Parameters can refer to each other in circles. */
const MAX_REFERENCES = 50;

/** The parameters that one task can see, by source. Upstream values are unknown, and empty. */
type Visible = [ParameterSource, Parameters][];

/** Highest first. */
export function priorityOf(version: string): ParameterSource[] {
  if (isBefore(version, '3.0')) return ['local', 'global', 'upstream'];
  if (isBefore(version, '3.2')) return ['local', 'upstream', 'global'];
  return ['local', 'upstream', 'global', 'project'];
}

/**
 * `workflows` is a workflow and then its sub-workflows. Global and local parameters count even
 * when no script names them, since files that we cannot see may.
 */
export function timeUses(workflows: readonly Workflow[], version: string): TimeUse[] {
  const uses = new Map<string, TimeUse>();
  for (const workflow of workflows) {
    const global = { ...workflow.parameters, ...workflows[0]?.parameters };
    const project = workflow.project.parameters;
    const upstreamOf = upstreamOutputs(workflow.tasks);
    const working = workflow.tasks.filter((task) => task.enabled && task.waitsFor.length === 0);
    // With no task definitions to read, the globals are all that is known.
    for (const task of workflow.tasks.length > 0 ? working : [null]) {
      const local = task?.parameters ?? {};
      const values = { local, global, project, upstream: task ? upstreamOf(task) : {}, script: {} };
      const visible: Visible = priorityOf(version).map((source) => [source, values[source]]);
      for (const use of usesIn(task, visible, version)) {
        if (workflow !== workflows[0]) markInSubWorkflow(use);
        const key = JSON.stringify({ ...use, tasks: null });
        const known = uses.get(key);
        if (known) known.tasks.push(...use.tasks);
        else uses.set(key, use);
      }
    }
  }
  return [...uses.values()];
}

function markInSubWorkflow({ pieces }: TimeUse): void {
  for (const piece of pieces) if (typeof piece !== 'string') piece.inSubWorkflow = true;
}

function usesIn(task: Task | null, visible: Visible, version: string): TimeUse[] {
  const tasks = task ? [task] : [];
  const tokens = task ? scriptTokens(task) : [];
  const names = new Set([
    ...visible.flatMap(([source, values]) =>
      source === 'local' || source === 'global' ? Object.keys(values) : [],
    ),
    ...tokens.flatMap(referencesIn),
  ]);
  const uses: TimeUse[] = [];

  for (const name of names) {
    const [winner, ...losers] = visible.filter(([, values]) => Object.hasOwn(values, name));
    if (!winner) continue;
    const [source] = winner;
    const overrides = losers.map(([loser]) => loser);
    const pieces = source === 'upstream' ? [] : piecesOf(`\${${name}}`, visible, version);
    const matters =
      source === 'upstream'
        ? tokens.flatMap(referencesIn).includes(name) ||
          hasTime(piecesOf(`\${${name}}`, losers, version))
        : hasTime(pieces);
    if (matters) uses.push({ name, source, overrides, tasks: [...tasks], pieces });
  }

  const hasParameters = visible.some(([, values]) => Object.keys(values).length > 0);
  for (const token of tokens) {
    if (!token.startsWith('$[') && !isTimePlaceholder(token)) continue;
    const piece = timePiece(token, 'script', visible);
    if (!piece) continue;
    piece.quirk ??= scriptQuirk(token, task?.type, hasParameters, version);
    uses.push({ name: token, source: 'script', overrides: [], tasks: [...tasks], pieces: [piece] });
  }
  return uses;
}

function scriptQuirk(
  token: string,
  taskType: string | undefined,
  hasParameters: boolean,
  version: string,
): TimePiece['quirk'] {
  if (!isBefore(version, '3.2')) return null;
  if (token.startsWith('${system.biz')) return 'unreplaced';
  if (hasParameters || isBefore(version, '3.0')) return null;
  if (isBefore(version, '3.1')) return taskType === 'SQL' ? 'unreplaced' : null;
  if (taskType !== 'SHELL') return null;
  return token.startsWith('$[') ? 'clock' : 'unreplaced';
}

/** Follows references to other parameters, each resolved in its own scope. */
function piecesOf(reference: string, visible: Visible, version: string): TimeUse['pieces'] {
  const pieces: TimeUse['pieces'] = [];
  let references = 0;

  function addText(text: string): void {
    const shown = DATE_PUNCTUATION.test(text) ? text : HIDDEN;
    if (shown && !(shown === HIDDEN && pieces.at(-1) === HIDDEN)) pieces.push(shown);
  }

  function addToken(token: string, scope: Scope, own?: { name: string; rest: Visible }): void {
    const piece = timePiece(token, scope, visible);
    if (piece) return void pieces.push(piece);
    const name = token.slice(2, -1);
    // A local `dt = ${dt}` means the global one.
    const candidates = name === own?.name ? own.rest : visible;
    const index = candidates.findIndex(([, values]) => Object.hasOwn(values, name));
    const [source, values] = candidates[index] ?? [];
    if (!values || token.startsWith('$[') || ++references > MAX_REFERENCES) return addText(token);
    if (source === 'upstream') return addText(token);
    const value = values[name] ?? '';
    // Before 3.2 only a value that begins with `$` is resolved before it is put in the script.
    const isLate = isBefore(version, '3.2') && !value.startsWith('$');
    const valueScope = isLate ? 'script' : source === 'global' ? 'global' : 'local';
    value.split(TOKEN).forEach((part, position) => {
      if (position % 2 === 0) addText(part);
      else addToken(part, valueScope, { name, rest: candidates.slice(index + 1) });
    });
  }

  addToken(reference, 'script');
  return pieces;
}

/** Fills in amounts that are parameters, as in `$[yyyyMMdd-${days}]`. */
function timePiece(token: string, scope: Scope, visible: Visible): TimePiece | null {
  let quirk: TimePiece['quirk'] = null;
  const placeholder = !token.startsWith('$[')
    ? token
    : token.replace(REFERENCE, (_reference, name: string) => {
        const value = visible.find(([, values]) => Object.hasOwn(values, name))?.[1][name] ?? '';
        if (/^-?\d{1,4}$/.test(value)) return value;
        quirk = 'run-time';
        return '0';
      });
  return isTimePlaceholder(placeholder) ? { placeholder, scope, quirk } : null;
}

function hasTime(pieces: TimeUse['pieces']): boolean {
  return pieces.some((piece) => typeof piece !== 'string');
}

function referencesIn(token: string): string[] {
  return token.startsWith('$[') ? [] : [token.slice(2, -1)];
}

const tokensByTask = sharedCache<Task, string[]>('script-tokens');

function scriptTokens(task: Task): string[] {
  let tokens = tokensByTask.get(task);
  if (!tokens) {
    const everyToken = new RegExp(TOKEN, 'g');
    tokens = [...new Set(task.scripts.flatMap(({ text }) => text.match(everyToken) ?? []))];
    tokensByTask.set(task, tokens);
  }
  return tokens;
}

/** The names that a task is handed by any task before it. */
function upstreamOutputs(tasks: Task[]): (task: Task) => Parameters {
  if (!tasks.some((task) => task.outputs.length > 0)) return () => ({});
  const byCode = new Map(tasks.map((task) => [task.code, task]));
  return (task) => {
    const before = new Set(task.after);
    const names: string[] = [];
    for (const code of before) {
      const earlier = byCode.get(code);
      earlier?.after.forEach((next) => before.add(next));
      if (earlier?.enabled) names.push(...earlier.outputs);
    }
    return Object.fromEntries(names.map((name) => [name, '']));
  };
}
