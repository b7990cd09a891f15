import { onTestFinished } from 'vitest';
import type { Commander, Order } from '../../commander';
import type { Engine } from '../../database-url';
import type { DsVersion } from '../demo/ds-schema';
import { openDolphinScheduler } from '../source';
import { handMade } from './schedulers';
import { StandInApi, type StandInUser } from './stand-in-api';
import { at } from './watcher';

export const SLOT = at('02:00');
export const TOKEN = 'canary-token-3f9a';

export async function commanderAt(url: string, zone: string, apiUrl: string): Promise<Commander> {
  const source = await openDolphinScheduler({ url, zone, apiUrl, token: TOKEN, execute: true });
  onTestFinished(() => source.close());
  return source.commander!;
}

/** One daily workflow, the real commander, and a stand-in API that only records what it is asked. */
export async function commanding(
  engine: Engine,
  { version = '3.2' as DsVersion, zone = 'UTC', user = {} as Partial<StandInUser> } = {},
) {
  const scheduler = await handMade(engine, { version, zone });
  const { url, db } = scheduler;
  const workflow = await scheduler.workflow('load', '0 0 2 * * ? *');
  const users = [{ name: 'robot', token: TOKEN, admin: true, ...user }];
  const api = await StandInApi.start({ url, version, zone, users });
  onTestFinished(() => api.close());
  const commander = await commanderAt(url, zone, api.url);
  const order = (action: Order['action'], more: Partial<Order> = {}): Order => ({
    ...{ id: 'order', action, workflowCode: workflow.code, slot: SLOT, instanceId: null },
    ...more,
  });
  return { scheduler, db, workflow, api, commander, order };
}
