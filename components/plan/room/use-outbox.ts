import { useEffect, useState } from 'react';
import { useSource } from '@/components/shell/source-context';
import { NAME_COOKIE } from '@/lib/model/person';
import { DAY, SECOND, type Instant } from '@/lib/model/time';
import type { Command, Conflict, PlanRequest } from '@/lib/plan/commands';
import { changePlan, type Reply } from '../actions';
import type { LivePlan } from './use-live-plan';

const PATIENCE = 15 * SECOND;

export type Failure = Extract<Reply, { refused: string }>['refused'] | 'unreachable';

/** A change that the server has not confirmed. */
interface Unsaved {
  request: PlanRequest;
  at: Instant;
  failure: Failure | null;
}

export interface Outbox {
  name: string | null;
  unsaved: Unsaved[];
  conflicts: Conflict[];
  /** The dialog that asks for a name is open. */
  naming: boolean;
  setNaming(naming: boolean): void;
  giveName(name: string): void;
  send(command: Command): void;
  /** Nothing is kept for later: a confirmation must not go out when nobody is looking. */
  sendOnce(command: Command, seen: number): Promise<Failure | null>;
  retry(): void;
  discard(): void;
}

function requestOf(command: Command, seen: number): PlanRequest {
  // `crypto.randomUUID` is missing on plain HTTP, which is how most intranets are served.
  return { id: crypto.getRandomValues(new Uint32Array(3)).join('-'), seen, command };
}

function replyTo(planId: string, request: PlanRequest): Promise<Reply | { refused: Failure }> {
  return new Promise((resolve) => {
    const giveUp = (): void => resolve({ refused: 'unreachable' });
    setTimeout(giveUp, PATIENCE);
    changePlan(planId, request).then(resolve, giveUp);
  });
}

/** Sends a person's changes, and keeps each until it is saved or they give it up. */
export function useOutbox(planId: string, live: LivePlan, initialName: string | null): Outbox {
  const { now } = useSource();
  const [name, setName] = useState(initialName);
  const [naming, setNaming] = useState(false);
  const [unsaved, setUnsaved] = useState<Unsaved[]>([]);
  const [conflicts, setConflicts] = useState<Conflict[]>([]);

  const waiting = unsaved.length > 0;
  useEffect(() => {
    if (!waiting) return;
    const warn = (event: Event): void => event.preventDefault();
    window.addEventListener('beforeunload', warn);
    return () => window.removeEventListener('beforeunload', warn);
  }, [waiting]);

  function setFailure(request: PlanRequest, failure: Failure | null): void {
    setUnsaved((all) =>
      all.map((each) => (each.request === request ? { ...each, failure } : each)),
    );
    if (failure === 'no-name') setNaming(true);
  }

  async function deliver(request: PlanRequest): Promise<void> {
    setFailure(request, null);
    const reply = await replyTo(planId, request);
    if ('update' in reply) live.absorb(reply.update);
    if ('refused' in reply) return setFailure(request, reply.refused);
    setUnsaved((all) => all.filter((each) => each.request !== request));
    if (reply.conflicts.length > 0) setConflicts(reply.conflicts);
  }

  function retry(): void {
    for (const { request, failure } of unsaved) if (failure) void deliver(request);
  }

  return {
    ...{ name, unsaved, conflicts, naming, setNaming, retry },
    giveName(given) {
      // Set here because a server action that sets a cookie sends the whole page again.
      const lasting = `path=/; max-age=${(365 * DAY) / SECOND}; samesite=lax`;
      document.cookie = `${NAME_COOKIE}=${encodeURIComponent(given)}; ${lasting}`;
      setName(given);
      setNaming(false);
      retry();
    },
    send(command) {
      const request = requestOf(command, live.data.revision);
      setUnsaved((all) => [...all, { request, at: now, failure: null }]);
      if (name === null) setFailure(request, 'no-name');
      else void deliver(request);
    },
    async sendOnce(command, seen) {
      const reply = await replyTo(planId, requestOf(command, seen));
      if ('update' in reply) live.absorb(reply.update);
      return 'refused' in reply ? reply.refused : null;
    },
    discard() {
      setUnsaved((all) => all.filter((each) => !each.failure));
      setConflicts([]);
    },
  };
}
