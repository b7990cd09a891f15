import { MINUTE, type Instant } from '../../model/time';
import { returnNotice, takeNotices } from '../../store/notices';
import type { Store } from '../../store/store';
import { log } from '../log';
import type { NoticeEvent } from './events';
import { post, type Message } from './post';
import type { Webhook } from './settings';

const TAKEN_AT_ONCE = 200;
const MAX_ATTEMPTS = 8;

export interface Outbox {
  store: Store;
  webhook: Webhook;
  compose(events: NoticeEvent[]): Message;
}

/** Sends what is due. Only a message that certainly did not arrive is tried again. */
export async function deliverDue({ store, webhook, compose }: Outbox, at: Instant): Promise<void> {
  const oneByOne = webhook.kind === 'json';
  for (;;) {
    const due = await takeNotices(store, at, oneByOne ? 1 : TAKEN_AT_ONCE);
    if (due.length === 0) return;
    const delivery = await post(webhook, compose(due.map(({ event }) => event)), at);
    if (delivery.kind !== 'sent') {
      const again = due.filter((it) => delivery.kind === 'refused' && it.attempts < MAX_ATTEMPTS);
      for (const { key, attempts } of again) {
        await returnNotice(store, key, at + (MINUTE / 4) * 2 ** (attempts - 1));
      }
      const next = again.length > 0 ? 'It will be tried again' : 'It will not be sent again';
      log.error(`A message to RERUNWAY_WEBHOOK failed (${delivery.cause}). ${next}.`);
    }
    if (!oneByOne || delivery.kind !== 'sent') return;
  }
}
