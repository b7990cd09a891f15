import { z } from 'zod';
import type { Locale } from '../../i18n/locales';
import { checkedEnvironment, webAddress } from '../checked';

const KINDS = ['wecom', 'dingtalk', 'feishu', 'slack', 'json'] as const;
export type WebhookKind = (typeof KINDS)[number];

const KINDS_BY_HOST: Record<string, WebhookKind> = {
  'qyapi.weixin.qq.com': 'wecom',
  'oapi.dingtalk.com': 'dingtalk',
  'open.feishu.cn': 'feishu',
  'open.larksuite.com': 'feishu',
  'hooks.slack.com': 'slack',
};

const schema = z.object({
  RERUNWAY_WEBHOOK: webAddress('https://host/path').optional(),
  RERUNWAY_WEBHOOK_KIND: z.enum(KINDS).optional(),
  RERUNWAY_WEBHOOK_SECRET: z.string().optional(),
  RERUNWAY_WEBHOOK_LANGUAGE: z.enum(['en', 'zh']).optional(),
});

export interface Webhook {
  /** Whoever has it can post, so it is never logged. */
  url: string;
  kind: WebhookKind;
  /** DingTalk's and Feishu's signing secret. */
  secret: string | null;
  language: Locale;
}

export function parseWebhook(variables: Record<string, string | undefined>): Webhook | null {
  const env = checkedEnvironment(schema, variables);
  const url = env.RERUNWAY_WEBHOOK;
  if (!url) return null;
  const { hostname, username, password } = new URL(url);
  if (username || password)
    throw new Error('Bad settings: RERUNWAY_WEBHOOK cannot hold a user name or password');
  const kind = env.RERUNWAY_WEBHOOK_KIND ?? KINDS_BY_HOST[hostname] ?? 'json';
  const language =
    env.RERUNWAY_WEBHOOK_LANGUAGE ?? (['slack', 'json'].includes(kind) ? 'en' : 'zh');
  return { url, kind, language, secret: env.RERUNWAY_WEBHOOK_SECRET ?? null };
}
