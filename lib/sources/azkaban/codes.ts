import { createHash } from 'node:crypto';
import type { State } from '../../model/run';

/** A flow is known by its name, which may hold anything. A code may not. */
export function flowCode(projectId: number, flowId: string): string {
  if (/^[\w.-]+$/.test(flowId)) return `${projectId}.${flowId}`;
  return `${projectId}_${createHash('sha256').update(flowId).digest('hex').slice(0, 16)}`;
}

const STATES: Record<number, State> = {
  10: 'queued', // READY
  15: 'queued', // DISPATCHING
  20: 'queued', // PREPARING
  30: 'running',
  40: 'paused',
  50: 'succeeded',
  55: 'running', // KILLING
  60: 'stopped', // KILLED
  65: 'failed', // EXECUTION_STOPPED: its container died
  70: 'failed',
  80: 'running', // FAILED_FINISHING
  90: 'succeeded', // SKIPPED
  110: 'queued',
  120: 'succeeded', // FAILED_SUCCEEDED
  125: 'stopped', // CANCELLED
  127: 'stopped', // CANCELLED before 3.32, as a TINYINT holds it
  130: 'stopped',
};

export function stateOf(status: unknown): State {
  return STATES[Number(status)] ?? 'unknown';
}

/** A paused execution is still alive, and can go on. */
export function hasEnded(state: State): boolean {
  return state === 'succeeded' || state === 'failed' || state === 'stopped';
}

/** Azkaban writes "not yet" as -1, or leaves the column NULL. */
export function timeOf(value: unknown): number | null {
  return Number(value) > 0 ? Number(value) : null;
}
