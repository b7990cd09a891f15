import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { SECOND, type Instant } from '../../model/time';
import { exchange } from '../../sources/http';
import type { Webhook, WebhookKind } from './settings';

const TIMEOUT_MS = 10 * SECOND;

/** `data` goes only to a plain JSON receiver. */
export interface Message {
  text: string;
  data: object;
}

/** After `unknown` it may have arrived. */
export type Delivery = { kind: 'sent' } | { kind: 'refused' | 'unknown'; cause: string };

/** The chat services refuse inside an HTTP 200. */
const replySchema = z.object({ errcode: z.number().optional(), code: z.number().optional() });

/** Slack's reply is not JSON. */
function errorCodeIn(body: string): number {
  try {
    const { errcode, code } = replySchema.parse(JSON.parse(body));
    return errcode ?? code ?? 0;
  } catch {
    return 0;
  }
}

/** A workflow named `<!channel>` or `<at user_id="all">` must not call everyone. */
function plain(kind: WebhookKind, text: string): string {
  if (kind === 'json') return text;
  if (kind !== 'slack') return text.replaceAll('<', '＜').replaceAll('>', '＞');
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function requestFor(webhook: Webhook, message: Message, at: Instant): { url: URL; body: object } {
  const { kind, secret } = webhook;
  const url = new URL(webhook.url);
  const text = plain(kind, message.text);
  if (kind === 'json') return { url, body: { ...message.data, text } };
  if (kind === 'slack') return { url, body: { text, mrkdwn: false } };
  if (kind === 'feishu') {
    const timestamp = String(Math.floor(at / SECOND));
    const sign = createHmac('sha256', `${timestamp}\n${secret}`).digest('base64');
    const signature = secret ? { timestamp, sign } : {};
    return { url, body: { ...signature, msg_type: 'text', content: { text } } };
  }
  if (kind === 'dingtalk' && secret) {
    const sign = createHmac('sha256', secret).update(`${at}\n${secret}`).digest('base64');
    url.searchParams.set('timestamp', String(at));
    url.searchParams.set('sign', sign);
  }
  return { url, body: { msgtype: 'text', text: { content: text } } };
}

/** One request. A `cause` never holds the address, or words of the receiver's that might. */
export async function post(webhook: Webhook, message: Message, at: Instant): Promise<Delivery> {
  const { url, body } = requestFor(webhook, message, at);
  const headers = { 'Content-Type': 'application/json' };
  const init = { method: 'POST', headers, body: JSON.stringify(body) };
  const reply = await exchange('the receiver', url.href, init, TIMEOUT_MS);
  if (!('status' in reply))
    return { kind: reply.kind === 'unreachable' ? 'refused' : 'unknown', cause: reply.message };
  // A gateway that gave up waiting may have passed it on.
  if (reply.status >= 300)
    return { kind: reply.status === 504 ? 'unknown' : 'refused', cause: `HTTP ${reply.status}` };
  const code = webhook.kind === 'json' ? 0 : errorCodeIn(reply.body);
  return code ? { kind: 'refused', cause: `code ${code}` } : { kind: 'sent' };
}
