/** The values that a workflow's time parameters take in one execution of it. */
import type { Workflow } from '../model/catalog';
import type { Instant } from '../model/time';
import { dayNumber } from '../schedule/java-calendar';
import { pieceZone } from './piece-zone';
import { isShifted, isTimestamp, placeholderValue } from './placeholders';
import type { TimePiece, TimeUse } from './time-uses';

/** One real or imagined execution, and where it gets its time. */
export interface Execution {
  scheduler: { zone: string; version: string };
  workflow: Workflow | undefined;
  scheduleTime: Instant | null;
  clock: Instant;
  backfill: boolean;
}

export type DateValue =
  /** Text that is no part of a date may be a secret, and is replaced by an ellipsis. */
  | { kind: 'text'; text: string }
  /** An upstream task decides it. */
  | { kind: 'run-time' }
  /** This version leaves the placeholder as it is written, or fails on it. */
  | { kind: 'unreplaced' | 'refused' };

export type Drift =
  | 'backfill-shift'
  /** The source says 2.0, but not whether it is one of the releases that shift. */
  | 'possible-backfill-shift'
  | 'no-schedule-time'
  | 'shell-without-parameters';

const LAST_SHIFTING_VERSION = '2.0.6';

export function valueOf({ source, pieces }: TimeUse, execution: Execution): DateValue {
  if (source === 'upstream') return { kind: 'run-time' };
  let text = '';
  for (const piece of pieces) {
    if (typeof piece === 'string') {
      text += piece;
      continue;
    }
    if (piece.quirk === 'run-time' || piece.quirk === 'unreplaced') return { kind: piece.quirk };
    const value = pieceValue(piece, execution);
    if (value === null) return { kind: 'refused' };
    text += value;
  }
  return { kind: 'text', text };
}

function baseOf(piece: TimePiece, { scheduleTime, clock }: Execution): Instant {
  return piece.quirk === 'clock' ? clock : (scheduleTime ?? clock);
}

function pieceValue(piece: TimePiece, execution: Execution): string | null {
  const { scheduler, workflow, backfill } = execution;
  return placeholderValue(piece.placeholder, {
    base: baseOf(piece, execution),
    zone: pieceZone(piece, workflow, scheduler, backfill),
    version: scheduler.version,
    scope: piece.scope,
    backfill,
  });
}

/** Why a piece comes out otherwise than in the ideal execution; null when it does not. */
export function driftOf(piece: TimePiece, planned: Execution, ideal: Execution): Drift | null {
  const { scheduler, backfill } = planned;
  if (!backfill && baseOf(piece, planned) === baseOf(piece, ideal)) return null;
  const right = pieceValue(piece, ideal);
  if (pieceValue(piece, planned) === right) {
    if (scheduler.version !== '2.0') return null;
    const early = { ...planned, scheduler: { ...scheduler, version: LAST_SHIFTING_VERSION } };
    return pieceValue(piece, early) === right ? null : 'possible-backfill-shift';
  }
  if (isShifted({ scope: piece.scope, backfill, ...scheduler })) return 'backfill-shift';
  // A time to the minute never comes out the same twice; on the right day it is only a stamp.
  const [day, rightDay] = [planned, ideal].map((execution) =>
    dayNumber(scheduler.zone, baseOf(piece, execution)),
  );
  if (isTimestamp(piece.placeholder) && day === rightDay) return null;
  return planned.scheduleTime === null ? 'no-schedule-time' : 'shell-without-parameters';
}

/** `yyyy-MM-dd` */
export function businessDate(execution: Execution): string {
  const piece: TimePiece = { placeholder: '${system.biz.date}', scope: 'global', quirk: null };
  return pieceValue(piece, execution)?.replace(/(....)(..)(..)/, '$1-$2-$3') ?? '';
}
