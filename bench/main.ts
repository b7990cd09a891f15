import { randomInt } from 'node:crypto';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command, InvalidArgumentError, Option } from 'commander';
import { SECOND } from '../lib/model/time';
import type { Stop } from '../lib/testing/database-servers';
import { App } from './app';
import { report, type Column, type Figure } from './figures';
import { downloads, others, replies } from './parts/api';
import { home } from './parts/home';
import { month } from './parts/month';
import { plan } from './parts/plan';
import { refresh } from './parts/refresh';
import { schedule } from './parts/schedule';
import { startFigures } from './parts/start';
import { workflow } from './parts/workflow';
import {
  engineOf,
  ENGINES,
  generate,
  lastId,
  numberFrom,
  openWarehouse,
  type ServerEngine,
} from './warehouse';

const restart = async (app: App): Promise<Figure[]> => startFigures(await app.start(), true);

/** In the order in which they run. A cold start comes before any of them. */
const ON_A_DATABASE = { replies, home, refresh, others, downloads, plan, month, restart };
const GENERAL = { schedule, workflow };
const PARTS = Object.keys({ ...ON_A_DATABASE, ...GENERAL });

interface Options {
  sizes: number[];
  engines: ServerEngine[];
  parts: string[];
  seed: number;
  days: number;
  url?: string[];
  hold?: boolean;
  frozen?: boolean;
}

function whole(text: string, least = 1): number {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`It needs a whole number from ${least}.`);
}

const options = new Command('npm run bench --')
  .description('Times the built app on generated warehouses, and prints a Markdown table.')
  .option(
    '--sizes <workflows>',
    'separated by commas',
    (text) =>
      text
        .split(',')
        .map((size) => whole(size, 120))
        .sort((a, b) => a - b),
    [1000, 10_000],
  )
  .addOption(
    new Option('--engines <engine...>').choices(Object.keys(ENGINES)).default(Object.keys(ENGINES)),
  )
  .addOption(new Option('--parts <part...>').choices(PARTS).default(PARTS, 'all'))
  .option('--seed <number>', 'of the warehouses', (text) => whole(text), randomInt(1, 1e9))
  .option('--days <number>', 'of history before today', (text) => whole(text), 5)
  .option('--hold', 'only generate, print the URLs, and keep the servers up until interrupted')
  .option('--url <url...>', 'databases that were filled earlier, smallest first')
  .option('--frozen', 'let no rows arrive, and so write to no table')
  .parse()
  .opts<Options>();

const stops: Stop[] = [];

async function stopAll(): Promise<void> {
  for (let stop; (stop = stops.pop());) await stop().catch(console.error);
}

/** A part that fails is named and left out, so that a long run still gives the rest. */
async function measure(name: string, part: () => Promise<Figure[]> | Figure[]): Promise<Figure[]> {
  const began = performance.now();
  try {
    const figures = await part();
    console.error(`${name} took ${Math.round((performance.now() - began) / SECOND)} s`);
    for (const { what, value, unit } of figures)
      console.error(`  ${what}: ${+value.toFixed(2)} ${unit}`);
    return figures;
  } catch (error) {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
    return [];
  }
}

const chosen = <T>(parts: Record<string, T>): [string, T][] =>
  Object.entries(parts).filter(([name]) => options.parts.includes(name));

async function columnOf(url: string): Promise<Column> {
  const engine = ENGINES[engineOf(url)];
  const db = await openWarehouse(url);
  const app = await App.on(url, db, options.frozen ?? false);
  stops.push(() => app.stop().finally(() => db.close()));
  const size = await numberFrom(
    db,
    `SELECT COUNT(*) FROM ${db.nameOf('t_ds_workflow_definition')}`,
  );
  const figures: Figure[] = [
    { what: 'Tasks', value: await lastId(db, 't_ds_task_definition'), unit: '' },
    { what: 'Instances', value: await lastId(db, 't_ds_workflow_instance'), unit: '' },
    { what: 'Task instances', value: await lastId(db, 't_ds_task_instance'), unit: '' },
  ];
  const start = async (): Promise<Figure[]> => startFigures(await app.start(), false);
  for (const [name, part] of [['start', start] as const, ...chosen(ON_A_DATABASE)])
    figures.push(...(await measure(`${engine}, ${size}: ${name}`, () => part(app))));
  figures.push({ what: 'Memory at its peak', value: app.peakMemory, unit: 'MB', atMost: 1024 });
  await stops.pop()!();
  return { engine, size, figures };
}

async function generated(): Promise<string[]> {
  console.log(`Seed ${options.seed}, ${options.days} days of history.\n`);
  const urls = await Promise.all(options.engines.map((engine) => generate(engine, options, stops)));
  console.error(`Generated in ${Math.round(process.uptime())} s`);
  return urls.flat();
}

async function main(): Promise<void> {
  if (options.hold) {
    console.log(`npm run bench -- --url ${(await generated()).join(' ')}`);
    for (;;) await sleep(1e9);
  }
  const columns: Column[] = [];
  if (chosen(ON_A_DATABASE).length > 0)
    for (const url of options.url ?? (await generated())) columns.push(await columnOf(url));
  await stopAll();
  const general: Figure[] = [];
  for (const [name, part] of chosen(GENERAL)) general.push(...(await measure(name, part)));
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}.\n`);
  console.log(report(general, columns));
}

for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => void stopAll().then(() => process.exit(1)));
await main().finally(stopAll);
