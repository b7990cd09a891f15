import { userInfo } from 'node:os';
import { DsClient } from '../api/client';
import type { LiveServer } from '../server/live-server';
import type { ScratchDatabase } from '../server/scratch-database';
import { waitUntil } from '../wait';

/** An ordinary user, with a token, a project and a data source of their own. */
export interface Team {
  client: DsClient;
  token: string;
  /** Of the user, the project and the data source alike. */
  name: string;
  projectCode: number;
  /** For the two calls that take no form. */
  post(path: string, body: FormData | Blob): Promise<void>;
}

export async function createTeam(server: LiveServer, warehouse: ScratchDatabase): Promise<Team> {
  const tenant = userInfo().username;
  const admin = new DsClient(server, tenant);
  const isReady = async (): Promise<boolean> => {
    await admin.signIn();
    return admin.canRunWork();
  };
  await waitUntil('DolphinScheduler is ready', () => isReady().catch(() => false), 300);

  const name = `team_${Date.now().toString(36)}`;
  const { password, token } = await admin.createUser(name);
  const client = new DsClient({ ...server, user: name, password }, tenant);
  await client.signIn();

  const post: Team['post'] = async (path, body) => {
    const response = await fetch(server.apiUrl + path, {
      method: 'POST',
      headers: { token },
      body,
    });
    const reply = await response.text();
    if (JSON.parse(reply).code !== 0) throw new Error(`${path} was refused: ${reply}`);
  };
  const { url, dialect } = warehouse;
  const dataSource = {
    name,
    type: dialect.toUpperCase(),
    host: url.hostname,
    port: Number(url.port || (dialect === 'mysql' ? 3306 : 5432)),
    database: url.pathname.slice(1),
    userName: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password),
    other: dialect === 'mysql' ? { useSSL: 'false', allowPublicKeyRetrieval: 'true' } : undefined,
  };
  await post('/datasources', new Blob([JSON.stringify(dataSource)], { type: 'application/json' }));
  return { client, token, name, projectCode: await client.createProject(name), post };
}
