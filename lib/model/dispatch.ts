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

/** Why an order must not be sent now. */
export type Obstacle =
  /** It is running or queued already, or the scheduler is about to start it itself. */
  | 'under-way'
  /** The run is no longer as the order found it. */
  | 'changed'
  /** Its workflow or instance no longer exists. */
  | 'gone'
  /** Its workflow is offline, paused or locked. */
  | 'offline'
  /** Another instance is running, and starting this one would stop one of the two. */
  | 'serial';
