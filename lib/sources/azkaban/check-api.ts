import type { SourceOptions } from '../source';
import { AzkabanApi } from './api';

/** Logs in, and starts nothing. */
export async function checkApi(options: SourceOptions): Promise<void> {
  const failure = await new AzkabanApi(options).loginFailure();
  if (failure) throw new Error(failure.message);
}
