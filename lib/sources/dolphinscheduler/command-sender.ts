import { SECOND, type Instant } from '../../model/time';
import { javaZone } from '../../schedule/java-zones';
import { wallInstants, wallOf, wallTime } from '../../schedule/zone-offsets';
import type { Order, Reply } from '../commander';
import { type Account, whoAmI } from './api/account';
import { accepted, DsApi, DsApiError } from './api/client';
import { backfillCall, type Call, EXECUTE_TYPES, executeCall } from './api/start-calls';
import { readDefinition, readRunSettings } from './command-rows';
import type { Connection } from './schema';

const IDENTITY_TIMEOUT_MS = 10 * SECOND;

/**
 * Raised by checks that come before anything is queued. 10000, 50014 and 50015 are not among them:
 * they stand for any exception, such as a time-out while the master was taking the order.
 */
const REFUSALS = new Set([
  10001, // a field is not valid
  10017, // no such tenant
  10018, // no such project
  10190, // no such project, from 3.1
  30001, // no permission
  30002, // no permission on the project
  30003, // no permission to write it
  50001, // no such instance
  50003, // no such workflow
  50004, // it or a sub-workflow is offline
  50006, // wrong state
  50027, // no suitable tenant
  50081, // no date in the range
]);
const NO_MASTER = 10025;
const ANOTHER_COMMAND_QUEUED = 50009;
/** From 3.3 this has no code of its own. */
const NO_MASTER_WORDS = 'no master server available';

/** Nothing was sent, and sending later would not help. */
class Refusal extends Error {}

function kindOf({
  problem: { kind, code = 0 },
  message,
}: DsApiError): Exclude<Reply['kind'], 'accepted'> {
  switch (kind) {
    case 'unreachable':
      return 'unreachable';
    case 'unauthorised':
      return 'refused';
    case 'http':
      if (code === 429) return 'unreachable';
      return [403, 404, 405].includes(code) ? 'refused' : 'unknown';
    case 'error':
      if (REFUSALS.has(code)) return 'refused';
      if (code === NO_MASTER || code === ANOTHER_COMMAND_QUEUED) return 'unreachable';
      return message.endsWith(NO_MASTER_WORDS) ? 'unreachable' : 'unknown';
    case 'no-reply':
    case 'malformed':
      return 'unknown';
  }
}

/** From 3.2 the API reads a time in its caller's zone; the master always reads it in the JVM's. */
function slotAsAsked({ version, zone }: Connection, account: Account, slot: Instant): string {
  const chosen = version >= '3.2' && account.timeZone;
  const askedIn = chosen ? javaZone(chosen) : zone;
  if (!askedIn) {
    throw new Refusal(
      `The DolphinScheduler user ${account.userName} has the unknown time zone ${chosen}. Choose another in DolphinScheduler.`,
    );
  }
  // Java takes the first of two equal wall times; stored digits cannot say which was meant.
  const unclear =
    wallInstants(zone, wallOf(zone, slot)).length > 1
      ? zone
      : wallInstants(askedIn, wallOf(askedIn, slot))[0] !== slot && askedIn;
  if (unclear) {
    throw new Refusal(
      `${wallTime(unclear, slot)} comes twice in ${unclear}, as the clocks go back, and DolphinScheduler cannot be told which is meant.`,
    );
  }
  return wallTime(askedIn, slot);
}

async function callFor(connection: Connection, account: Account, order: Order): Promise<Call> {
  const { version } = connection;
  const { action, workflowCode, slot, instanceId } = order;
  const definition = await readDefinition(connection, workflowCode);
  if (!definition) throw new Refusal('The workflow no longer exists.');
  const { projectCode } = definition;
  if (action !== 'backfill') {
    if (instanceId === null) throw new Refusal(`There is no instance to ${action}.`);
    return executeCall(version, projectCode, instanceId, EXECUTE_TYPES[action]);
  }
  if (slot === null) throw new Refusal('A run that was started by hand has no slot to backfill.');
  const settings = await readRunSettings(connection, workflowCode);
  // Up to 3.2 the call saves its warning group in the definition. A schedule without a group warns
  // nobody, so then the definition's own is sent back, and stays as it is.
  const keepsGroup = version < '3.3' && settings.warningGroupId <= 0;
  const kept = keepsGroup && { warningType: 'NONE', warningGroupId: definition.warningGroupId };
  const time = slotAsAsked(connection, account, slot);
  return backfillCall(version, { projectCode, workflowCode }, time, { ...settings, ...kept });
}

export async function sendOrder(
  connection: Connection,
  { apiUrl, token }: { apiUrl: string; token: string },
  order: Order,
  inTime?: () => boolean,
): Promise<Reply> {
  let call: Call;
  try {
    // Asked every time: an API that is down behind a proxy is then known to have started nothing.
    const account = await whoAmI(new DsApi(apiUrl, { token }, IDENTITY_TIMEOUT_MS));
    call = await callFor(connection, account, order);
  } catch (error) {
    const final =
      error instanceof Refusal ||
      (error instanceof DsApiError && error.problem.kind === 'unauthorised');
    return { kind: final ? 'refused' : 'unreachable', message: (error as Error).message };
  }
  if (inTime?.() === false) {
    return {
      kind: 'unreachable',
      message: 'Preparing the call took too long, so it was not sent.',
    };
  }
  try {
    accepted(await new DsApi(apiUrl, { token }).send('POST', call.path, call.fields));
    return { kind: 'accepted' };
  } catch (error) {
    const kind = error instanceof DsApiError ? kindOf(error) : 'unknown';
    return { kind, message: (error as Error).message };
  }
}
