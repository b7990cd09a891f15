import { groupBy } from '../model/collections';
import { isVoid, type DispatchState } from '../model/dispatch';
import type { Instant } from '../model/time';
import { isDone } from './progress';
import type {
  Hindrance,
  Launch,
  LogEntry,
  Plan,
  PlanChange,
  PlanDetails,
  StepState,
  StepStates,
} from './room-types';

interface Recorded {
  plan: Plan;
  states: StepStates;
}

/** What a plan needs to know of one of its dispatches. */
export interface LaunchNews extends Omit<Launch, 'message'> {
  runId: string;
  by: string;
  confirmedIn: number | null;
  message: string | null;
}

/** The details after some states have changed: a run lasts for as long as a confirmation does. */
function detailsAfter({ plan: { details }, states }: Recorded, changed: StepStates): PlanDetails {
  const { execution } = details;
  if (!execution?.active) return details;
  const active = [...states].some(([id, state]) => (changed.get(id) ?? state).confirmed);
  return active ? details : { ...details, execution: { ...execution, active, paused: null } };
}

function unconfirmed(state: StepState): StepState {
  return { ...state, confirmed: undefined, hindrance: undefined };
}

export function withoutConfirmations(
  recorded: Recorded,
  stepIds: readonly string[],
): { details: PlanDetails; states: StepStates } {
  const states = new Map<string, StepState>();
  for (const id of stepIds) {
    const state = recorded.states.get(id);
    if (state?.confirmed) states.set(id, unconfirmed(state));
  }
  return { states, details: detailsAfter(recorded, states) };
}

/** The demo plays its outage anew in each process, so an earlier one's orders and repairs are void. */
export function withoutEarlierScheduler(
  { plan, states }: Recorded,
  scope: string,
  at: Instant,
): PlanChange | null {
  const { execution } = plan.details;
  if (!execution || execution.scope === scope) return null;
  const touched = [...states].filter(
    ([, state]) => state.confirmed ?? state.launch ?? state.verdict,
  );
  return {
    details: { ...plan.details, execution: undefined },
    states: new Map(
      touched.map(([id, state]) => [
        id,
        { ...unconfirmed(state), launch: undefined, verdict: undefined },
      ]),
    ),
    entries: [{ kind: 'run-reset', at, by: null, stepIds: [] }],
  };
}

function isTaken(state: DispatchState | undefined): boolean {
  return state === 'queued' || state === 'started' || state === 'ended';
}

function isLater(news: LaunchNews, known: Launch | undefined): boolean {
  return !known || (news.attempt - known.attempt || news.version - known.version) > 0;
}

function entryFor(
  news: LaunchNews,
  known: Launch | undefined,
): Pick<LogEntry, 'kind' | 'by' | 'text'> | null {
  const before = known?.attempt === news.attempt ? known.state : undefined;
  if (isTaken(news.state)) return isTaken(before) ? null : { kind: 'start', by: news.by };
  if (news.state === before) return null;
  if (news.state === 'doubtful') return { kind: 'doubt', by: null };
  // A scheduler that stays out of reach is tried again and again, and logged once.
  const repeated = news.state === 'unreachable' && known?.message === news.message;
  if (!isVoid(news.state) || repeated) return null;
  return { kind: 'no-start', by: null, text: news.message ?? undefined };
}

function afterLaunch(state: StepState, news: LaunchNews): StepState {
  const { attempt, version, at } = news;
  const retried = news.state === 'sending' && state.launch?.state === 'unreachable';
  const message = retried ? state.launch?.message : (news.message ?? undefined);
  const launch = { attempt, version, at, message, state: news.state };
  const usedUp =
    ['ended', 'refused', 'dropped'].includes(news.state) &&
    news.confirmedIn === state.confirmed?.revision;
  return { ...(usedUp ? unconfirmed(state) : state), launch, hindrance: undefined };
}

/**
 * Brings a plan level with its dispatches. A confirmation ends with the attempt that it allowed, or
 * when its step is done, so that a step which reopens next week does not start by itself.
 */
export function withLaunches(
  recorded: Recorded,
  dispatches: readonly LaunchNews[],
  hindrances: ReadonlyMap<string, Hindrance | undefined>,
  at: Instant,
): PlanChange | null {
  const states = new Map<string, StepState>();
  const stateOf = (id: string): StepState => states.get(id) ?? recorded.states.get(id) ?? {};
  const events = [];
  for (const news of dispatches) {
    const state = stateOf(news.runId);
    if (!isLater(news, state.launch)) continue;
    states.set(news.runId, afterLaunch(state, news));
    const entry = entryFor(news, state.launch);
    if (entry) events.push({ entry, id: news.runId });
  }
  for (const [id, hindrance] of hindrances) {
    const state = stateOf(id);
    if (state.confirmed && state.hindrance !== hindrance) states.set(id, { ...state, hindrance });
  }
  for (const id of recorded.states.keys()) {
    const state = stateOf(id);
    if (state.confirmed && isDone(state)) states.set(id, unconfirmed(state));
  }
  if (states.size === 0) return null;

  const entries = [...groupBy(events, ({ entry }) => JSON.stringify(entry)).values()].map(
    (group): LogEntry => ({ ...group[0]!.entry, at, stepIds: group.map(({ id }) => id) }),
  );
  const details = detailsAfter(recorded, states);
  if (details === recorded.plan.details) return { states, entries };
  return { states, details, entries: [...entries, { kind: 'run-end', at, by: null, stepIds: [] }] };
}
