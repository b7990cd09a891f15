import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test as base, type Page } from '@playwright/test';
import getPort from 'get-port';
import { ServerProcess } from '../../lib/testing/child-process';

export { expect } from '@playwright/test';

/** A Tuesday morning in Shanghai, after the demo's outage. */
export const DEMO_NOW = '2026-06-02T07:30:30+08:00';

/** Give these to a server, and it needs sign-in. */
export const SIGN_IN = {
  RERUNWAY_ADMIN_PASSWORD: 'canary-local-administrator',
  RERUNWAY_API_TOKEN: 'canary-bearer-for-scripts',
};

type Environment = Record<string, string>;

export interface StartOptions {
  /** False to go on as soon as it answers, for a source that will never be ready. */
  ready?: boolean;
}

/** In either language. */
export async function submitSignIn(page: Page, name: string, password: string): Promise<void> {
  await page.locator('[name=name]').fill(name);
  await page.locator('[name=password]').fill(password);
  await page.locator('[name=password]').press('Enter');
}

/** The built app on a port of its own, with a store of its own. */
export class AppServer {
  readonly url: string;
  private readonly folder = mkdtempSync(path.join(tmpdir(), 'rerunway-e2e-'));
  private process: ServerProcess | null = null;

  constructor(
    private readonly port: number,
    private readonly environment: Environment,
  ) {
    this.url = `http://127.0.0.1:${port}`;
  }

  /** What it has logged since it was last started. */
  get output(): string {
    return this.process?.output ?? '';
  }

  get pid(): number | undefined {
    return this.process?.pid;
  }

  /** Also starts it again after `kill`, on the same port and store. */
  async start({ ready = true }: StartOptions = {}): Promise<void> {
    // The developer's own settings may name a real scheduler.
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('RERUNWAY_'));
    this.process = new ServerProcess(process.execPath, ['scripts/serve.mjs'], {
      cwd: path.join(import.meta.dirname, '../..'),
      env: {
        ...Object.fromEntries(inherited),
        NODE_ENV: 'production',
        TZ: 'America/St_Johns',
        TMPDIR: this.folder,
        HOST: '127.0.0.1',
        PORT: String(this.port),
        RERUNWAY_STORE: `file:${path.join(this.folder, 'store.db')}`,
        RERUNWAY_NOW: DEMO_NOW,
        ...this.environment,
      },
    });
    await this.process.waitUntil(async () => {
      const health = await (await fetch(`${this.url}/api/v1/health`)).json();
      if (ready && !health.ready) throw new Error(`Not ready: ${JSON.stringify(health)}`);
    });
  }

  /** A call as a script makes it, with the bearer token. */
  fetch(address: string, init: RequestInit = {}): Promise<Response> {
    const headers = new Headers(init.headers);
    headers.set('Authorization', `Bearer ${this.environment.RERUNWAY_API_TOKEN}`);
    return fetch(this.url + address, { ...init, headers });
  }

  /** Signs in, as the local administrator by default, and lands on the home page. */
  async signIn(
    page: Page,
    name = 'admin',
    password = this.environment.RERUNWAY_ADMIN_PASSWORD!,
  ): Promise<void> {
    await page.goto(`${this.url}/sign-in`);
    await submitSignIn(page, name, password);
    await page.waitForURL(`${this.url}/`);
  }

  /** As `kill -9` does, unless another signal is given. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    await this.process?.stop(signal);
  }

  async restart(options?: StartOptions): Promise<void> {
    await this.kill();
    await this.start(options);
  }

  async dispose(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Serves the demo at `DEMO_NOW` unless the environment says otherwise. The caller disposes of it. */
export async function startServer(
  environment: Environment = {},
  options?: StartOptions,
): Promise<AppServer> {
  const server = new AppServer(await getPort({ host: '127.0.0.1' }), environment);
  try {
    await server.start(options);
  } catch (error) {
    await server.dispose();
    throw error;
  }
  return server;
}

/**
 * `page` opens the demo that all tests share, or the server at E2E_BASE_URL. A test that repairs
 * runs, kills the server or needs other settings takes `ownServer`.
 */
export const test = base.extend<{ ownServer: typeof startServer }, { demoUrl: string }>({
  demoUrl: [
    async ({}, provide) => {
      if (process.env.E2E_BASE_URL) return provide(process.env.E2E_BASE_URL);
      const server = await startServer();
      await provide(server.url);
      await server.dispose();
    },
    { scope: 'worker', timeout: 150_000 },
  ],
  baseURL: ({ demoUrl }, provide) => provide(demoUrl),
  ownServer: async ({}, provide) => {
    const servers: AppServer[] = [];
    await provide(async (environment, options) => {
      const server = await startServer(environment, options);
      servers.push(server);
      return server;
    });
    for (const server of servers) await server.dispose();
  },
});
