import { SECOND } from '../../model/time';
import type { SourceSettings } from '../../server/source-settings';
import { checkApi as checkAirflow } from '../../sources/airflow/check-api';
import { checkApi as checkAzkaban } from '../../sources/azkaban/check-api';
import { whoAmI } from '../../sources/dolphinscheduler/api/account';
import { DsApi, type DsApiError } from '../../sources/dolphinscheduler/api/client';
import { fail, ok, type Finding } from './finding';

const TIMEOUT = 10 * SECOND;

async function checkDolphinScheduler(
  { id, token }: SourceSettings,
  apiUrl: string,
): Promise<Finding> {
  try {
    const { userName } = await whoAmI(new DsApi(apiUrl, token ? { token } : null, TIMEOUT));
    return ok('api', `It answers, and takes the token as ${userName}'s.`);
  } catch (error) {
    const { problem, message } = error as DsApiError;
    if (problem.kind !== 'unauthorised') {
      return fail('api', `${message} Check ${id ? `sources[${id}].api` : 'RERUNWAY_SOURCE_API'}.`);
    }
    if (!token) return ok('api', 'It answers. With no token it serves for links and sign-in only.');
    const setting = id ? `sources[${id}].token` : 'RERUNWAY_SOURCE_TOKEN';
    return fail('api', `${message} Make a new one under Security, Token Manage, for ${setting}.`);
  }
}

/** It asks only who the account is, and starts nothing. */
export async function checkApi(source: SourceSettings): Promise<Finding> {
  if (!source.apiUrl) return ok('api', 'Not set, so pages have no links into the scheduler.');
  if (source.kind === 'dolphinscheduler') return checkDolphinScheduler(source, source.apiUrl);
  if (!source.username || !source.password)
    return ok('api', 'Not called: with no username and password it serves for links only.');
  return { airflow: checkAirflow, azkaban: checkAzkaban }[source.kind](source).then(
    () => ok('api', `It answers, and takes ${source.username}'s password.`),
    ({ message }: Error) =>
      fail('api', `${message} Check api, username and password in sources[${source.id}].`),
  );
}
