import { startExecutor } from '../executor/start';
import { store } from '../store/store';
import { accessSettings, requireOwnLauncher } from './access/access-settings';
import { FollowOnRunner } from './follow-on-runner';
import { log } from './log';
import { monitor } from './monitor';
import { surroundings } from './plans/plans';
import { startNotices } from './notices/start';
import { onShutdown } from './shutdown';

/** Bad settings or an unusable store stop the server; a bad source is explained on its pages. */
export async function boot(): Promise<void> {
  try {
    requireOwnLauncher(process.env);
    accessSettings();
    await store();
  } catch (error) {
    log.fatal((error as Error).message);
    process.exit(1);
  }
  monitor().start();
  onShutdown(() => monitor().stop());
  await startNotices();
  await startExecutor();
  const rules = new FollowOnRunner(await surroundings());
  rules.start();
  onShutdown(() => rules.stop(), 10_000);
}
