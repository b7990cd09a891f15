'use client';

import { useRouter } from 'next/navigation';
import {
  createContext,
  use,
  useCallback,
  useEffect,
  useMemo,
  useState,
  type ReactNode,
} from 'react';
import { SECOND } from '@/lib/model/time';
import type { SourceView } from '@/lib/server/source-view';
import { readSourceAgain } from './actions';

const POLL = 3 * SECOND;
const POLL_WHILE_STARTING = SECOND;
const PATIENCE = 15 * SECOND;

interface LiveSource extends SourceView {
  /** False when this page cannot reach Rerunway, so that all it shows may be old. */
  connected: boolean;
  /** Has the source read again now. */
  retry(): Promise<void>;
}

const SourceContext = createContext<LiveSource | null>(null);

/** The source's status and the server's clock, a few seconds old at most. */
export function useSource(): LiveSource {
  const source = use(SourceContext);
  if (!source) throw new Error('useSource needs a SourceProvider above it.');
  return source;
}

export function SourceProvider({
  initial,
  children,
}: {
  initial: SourceView;
  children: ReactNode;
}): ReactNode {
  const router = useRouter();
  const [view, setView] = useState(initial);
  const [connected, setConnected] = useState(true);

  const poll = useCallback(async () => {
    try {
      const response = await fetch('/api/source', { signal: AbortSignal.timeout(PATIENCE) });
      if (response.ok) setView(await response.json());
      setConnected(response.ok);
    } catch {
      setConnected(false);
    }
  }, []);

  const { ready } = view.status;
  useEffect(() => {
    const pollIfSeen = (): void => void (document.hidden || poll());
    const timer = setInterval(pollIfSeen, ready ? POLL : POLL_WHILE_STARTING);
    document.addEventListener('visibilitychange', pollIfSeen);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', pollIfSeen);
    };
  }, [poll, ready]);

  // The first read settles the display zone and lets waiting pages show their content.
  const drawnInAnotherZone = view.zone !== null && view.zone !== initial.zone;
  useEffect(() => {
    if (drawnInAnotherZone) router.refresh();
  }, [drawnInAnotherZone, view.zone, router]);

  const source = useMemo(
    () => ({ ...view, connected, retry: () => readSourceAgain().then(poll, poll) }),
    [view, connected, poll],
  );
  return <SourceContext value={source}>{children}</SourceContext>;
}
