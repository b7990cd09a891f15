import { parseAccessSettings } from '../../server/access/access-settings';
import { ScriptsFolder } from '../../server/lineage-folder';
import type { Settings } from '../../server/settings';
import { sourceIdOf } from '../../sources/database-url';
import { isLoopback } from '../../sources/loopback';
import { SourceError } from '../../sources/source-error';
import { listeningAddress } from '../address';
import { fail, ok, warn, type Finding } from './finding';

type Variables = Record<string, string | undefined>;

export async function* checkSettings(settings: Settings): AsyncGenerator<Finding> {
  const { sources, badZone, replayFrom, scriptsFolder, storeUrl, execute } = settings;
  yield sources.length === 0
    ? warn('settings', 'No source is set, so the demo is served. Set RERUNWAY_SOURCE.')
    : ok('settings', `Execution is ${execute ? 'on' : 'off'}.`);
  if (badZone) yield fail('zone', new SourceError('bad-zone', badZone).message);
  if (replayFrom !== null) {
    yield warn('clock', 'RERUNWAY_NOW replays another day. Unset it to watch a live scheduler.');
  }
  if (sources.some(({ url }) => sourceIdOf(url) === sourceIdOf(storeUrl))) {
    yield warn('store', "It is a scheduler's own database. Give RERUNWAY_STORE another.");
  }
  if (scriptsFolder) {
    yield await ScriptsFolder.list(scriptsFolder).then(
      ({ stamps }) => ok('scripts', `Files in ${scriptsFolder}: ${stamps.size}.`),
      ({ message }: Error) => fail('scripts', `${message}. Correct RERUNWAY_SCRIPTS.`),
    );
  }
}

export function checkAccess(variables: Variables, settings: Settings): Finding {
  try {
    const { host, port } = listeningAddress(variables);
    const access = parseAccessSettings(variables, settings);
    const where = `It listens on ${host}:${port}`;
    if (!access.signInRequired) return ok('access', `${where}, for this machine only.`);
    const exposed = !isLoopback(access.publicUrl?.hostname ?? host);
    return exposed && access.publicUrl?.protocol !== 'https:'
      ? warn(
          'access',
          `${where}, and passwords would cross the network in the clear. Put it behind an HTTPS proxy, and set RERUNWAY_URL to that address.`,
        )
      : ok('access', `${where}, and people must sign in.`);
  } catch (error) {
    return fail('access', (error as Error).message);
  }
}
