import { accessSettings } from '../access/access-settings';
import { surroundings } from '../plans/plans';
import { settings } from '../settings';
import { onShutdown } from '../shutdown';
import { Notifier } from './notifier';
import { parseWebhook } from './settings';

export async function startNotices(): Promise<void> {
  const webhook = parseWebhook(process.env);
  if (!webhook) return;
  const { sources, replayFrom } = settings();
  const mode = sources.length === 0 ? 'demo' : replayFrom === null ? 'live' : 'replay';
  const { publicUrl } = accessSettings();
  const notifier = new Notifier(await surroundings(), webhook, { publicUrl, mode });
  onShutdown(() => notifier.stop());
}
