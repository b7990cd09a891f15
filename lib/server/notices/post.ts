import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { SECOND, type Instant } from '../../model/time';
import type { Webhook, WebhookKind } from './settings';

const TIMEOUT_MS = 10 * SECOND;
/** With these the request never left. */
const NOT_CONNECTED = [
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'UND_ERR_CONNECT_TIMEOUT',
];

/** `data` goes only to a plain JSON receiver. */
export interface Message {
  text: string;
  data: object;
}

/** After `unknown` it may have arrived. */
export type Delivery = { kind: 'sent' } | { kind: 'refused' | 'unknown'; cause: string };

/** The chat services refuse inside an HTTP 200. */
const replySchema = z.object({ errcode: z.number().optional(), code: z.number().optional() });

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
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const reply = replySchema.safeParse(await response.json().catch(() => null)).data;
    const code = webhook.kind === 'json' ? 0 : (reply?.errcode ?? reply?.code ?? 0);
    if (response.ok) return code ? { kind: 'refused', cause: `code ${code}` } : { kind: 'sent' };
    // A gateway that gave up waiting may have passed it on.
    const kind = response.status === 504 ? 'unknown' : 'refused';
    return { kind, cause: `HTTP ${response.status}` };
  } catch (error) {
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const code = cause?.code ?? name;
    return { kind: NOT_CONNECTED.includes(code) ? 'refused' : 'unknown', cause: code };
  }
}
