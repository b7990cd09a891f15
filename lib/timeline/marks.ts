import type { Finding } from '../day/types';
import { runId, type Run } from '../model/run';
import { within, type Instant, type Span } from '../model/time';
import { isTrouble, KIND_INDEXES, kindOf, type Kind } from './kinds';

/** One run, or several of a kind that would touch on screen. */
export interface Mark {
  kind: Kind;
  /** A hollow mark at a slot, not a solid bar over the time that it ran. */
  hollow: boolean;
  /** A later success has overwritten it. */
  superseded: boolean;
  from: Instant;
  to: Instant;
  count: number;
  /** The id of its first run. */
  run: string;
  /** For the slot of one run that began visibly late: when it began. */
  startedAt?: Instant;
  /** For one run of an Airflow DAG. */
  logicalDate?: Instant;
}

const GAP_PIXELS = 3;

/** The least width at which a mark is drawn. Trouble is wide enough to hold its icon. */
export function leastPixels(kind: Kind): number {
  return isTrouble(kind) || kind === 'waiting' ? 16 : 5;
}

interface Piece extends Omit<Mark, 'run' | 'count'> {
  /** Null for one of the slots `ahead`. */
  run: Run | null;
}

interface Extras {
  /** Upcoming slots after the last of the runs. Only one that begins a mark is asked for as a run. */
  ahead?: { times: Float64Array; runAt(at: Instant): Run };
  logicalDateOf?: (run: Run) => Instant | undefined;
}

function piecesOf(run: Run, finding: Finding | undefined, now: Instant, pixel: number): Piece[] {
  const kind = kindOf(run, finding);
  const superseded = Boolean(finding?.supersededBy);
  const slot: Piece = { kind, superseded, run, hollow: true, from: run.at, to: run.at };
  if (!run.instance) return [slot];
  const { startedAt, endedAt } = run.instance;
  const to = Math.max(endedAt ?? now, startedAt);
  const bar: Piece = { kind, superseded, run, hollow: false, from: startedAt, to };
  const onTime = Math.abs(startedAt - run.at) <= (leastPixels(kind) + GAP_PIXELS) * pixel;
  return onTime ? [bar] : [{ startedAt, ...slot }, bar];
}

/** Only pieces in one lane merge. */
function laneOf({ kind, hollow, superseded, from }: Piece, now: Instant): number {
  return 8 * KIND_INDEXES[kind] + 4 * Number(hollow) + 2 * Number(superseded) + Number(from > now);
}

/**
 * A workflow's marks across `shown`, drawn `pixels` wide, from left to right. Only runs of one kind
 * merge, so one failure among a thousand successes keeps its own mark, and none merge across now.
 */
export function marksOf(
  runs: readonly Run[],
  findingOf: (run: Run) => Finding | undefined,
  shown: Span,
  pixels: number,
  now: Instant,
  { ahead, logicalDateOf }: Extras = {},
): Mark[] {
  const pixel = (shown.to - shown.from) / pixels;
  const pieces: Piece[] = [];
  for (const run of runs) {
    for (const piece of piecesOf(run, findingOf(run), now, pixel))
      if (piece.to >= shown.from && piece.from < shown.to) pieces.push(piece);
  }
  pieces.sort((a, b) => a.from - b.from);

  const marks: Mark[] = [];
  const latest = new Map<number, { mark: Mark; reach: Instant }>();
  function place(piece: Piece): void {
    const lane = laneOf(piece, now);
    const reach =
      Math.max(piece.to, piece.from + leastPixels(piece.kind) * pixel) + GAP_PIXELS * pixel;
    const open = latest.get(lane);
    if (open && piece.from < open.reach) {
      open.mark.to = Math.max(open.mark.to, piece.to);
      open.mark.count++;
      open.mark.startedAt &&= undefined;
      open.mark.logicalDate &&= undefined;
      open.reach = Math.max(open.reach, reach);
    } else {
      const run = piece.run ?? ahead!.runAt(piece.from);
      const mark: Mark = { count: 1, ...piece, run: runId(run) };
      if (logicalDateOf) mark.logicalDate = logicalDateOf(run);
      marks.push(mark);
      latest.set(lane, { mark, reach });
    }
  }
  pieces.forEach(place);
  for (const at of ahead?.times ?? []) {
    if (within(shown, at))
      place({ kind: 'upcoming', superseded: false, run: null, hollow: true, from: at, to: at });
  }
  return marks;
}
