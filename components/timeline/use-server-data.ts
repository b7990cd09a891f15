import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useSource } from '@/components/shell/source-context';
import type { Instant } from '@/lib/model/time';

interface ServerData<T> {
  data: T;
  /** The data is for an earlier key. */
  behind: boolean;
  failed: boolean;
}

/**
 * Loads again when `key` or the snapshot changes, keeping the old data meanwhile. Only one call is out
 * at a time, so answers come in order and keys that came and went are skipped.
 */
export function useServerData<T>(
  key: string,
  load: (previous: T) => Promise<T>,
  initial: T,
  /** What `initial` was worked out from. Unless that still stands, it is loaded again at once. */
  basis?: { snapshotAt: Instant; fresh: boolean },
): ServerData<T> {
  const { snapshotAt, status, connected } = useSource();
  const wanted = JSON.stringify([key, snapshotAt, status.fresh, connected]);
  const [state, setState] = useState({
    data: initial,
    key,
    answered: JSON.stringify([key, basis?.snapshotAt, basis?.fresh, true]),
    failed: false,
  });
  const busy = useRef(false);

  const ask = useEffectEvent(async () => {
    busy.current = true;
    const next = await load(state.data).then(
      (data) => ({ data, key, failed: false }),
      () => ({ ...state, failed: true }),
    );
    busy.current = false;
    setState({ ...next, answered: wanted });
  });
  useEffect(() => {
    if (!busy.current && state.answered !== wanted) void ask();
  }, [state, wanted]);

  return { data: state.data, behind: state.key !== key, failed: state.failed };
}
