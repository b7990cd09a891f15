import { useState } from 'react';

interface OnDemand<T> {
  /** Null until it has been asked for and has arrived. */
  loaded: T | null;
  ask(): void;
  /** Fetches it without showing it. */
  warm(): void;
}

/**
 * Code that a page does without until someone reaches for it. Unlike `lazy`, it leaves the page
 * standing when the server cannot be reached.
 */
export function useOnDemand<T extends object>(load: () => Promise<T>): OnDemand<T> {
  const [loaded, setLoaded] = useState<T | null>(null);
  return {
    loaded,
    ask: () => void load().then(setLoaded, reportError),
    warm: () => void load().catch(reportError),
  };
}
