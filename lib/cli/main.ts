import { Command } from 'commander';
import { description, version } from '../../package.json';
import { defaultStoreUrl } from './places';
import { workflowCommand } from './workflow';

const program = new Command('rerunway')
  .description(description)
  .version(version)
  .addHelpText('after', '\nSettings are environment variables, such as RERUNWAY_SOURCE.');

program
  .command('serve', { isDefault: true })
  .description('serve the dashboard; with no source set, a demo (the default command)')
  .option('--host <address>', 'address to listen on (HOST, or 127.0.0.1)')
  .option('--port <number>', 'port to listen on (PORT, or 3000)')
  .allowExcessArguments()
  .action(async (flags: { host?: string; port?: string }, { args: [stray] }: Command) => {
    if (stray) throw new Error(`There is no command "${stray}". See rerunway --help.`);
    if (flags.host) process.env.HOST = flags.host;
    if (flags.port) process.env.PORT = flags.port;
    await (await import('./serve')).serve();
  });

program
  .command('doctor')
  .description('check the settings, the store and each source, changing nothing')
  .option('--no-lineage', 'do not read the scripts, which takes minutes in a large warehouse')
  .action(async ({ lineage }: { lineage: boolean }) => {
    // The report says all that the log would.
    process.env.RERUNWAY_LOG ||= 'silent';
    const { doctor } = await import('./doctor/doctor');
    if (!(await doctor(process.env, { lineage, print: console.log }))) process.exitCode = 1;
  });

program.addCommand(workflowCommand());

process.env.RERUNWAY_STORE ||= defaultStoreUrl();

try {
  await program.parseAsync();
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
