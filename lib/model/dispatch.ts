/** How far an attempt to start a run has got. */
export type DispatchState =
  /** The intent is stored, and no reply is. */
  | 'sending'
  /** The reply did not say whether it was started. */
  | 'unknown'
  | 'queued'
  | 'started'
  /** Its run has ended, well or badly. */
  | 'ended'
  /** The scheduler shows nothing of it, but it may yet arrive. Only a person can let it go. */
  | 'doubtful'
  /** A person said that it did not start. */
  | 'dismissed'
  | 'unreachable'
  | 'refused'
  | 'dropped';

/** The scheduler is at work on it, or is about to be. */
export function isInFlight(state: DispatchState | undefined): boolean {
  return state === 'sending' || state === 'unknown' || state === 'queued' || state === 'started';
}

/** It certainly started nothing. */
export function isVoid(state: DispatchState | undefined): boolean {
  return state === 'unreachable' || state === 'refused' || state === 'dropped';
}
