// Runs the built command in a checkout, or with `dev` serves the sources. Either runs in this very
// process, so that signals reach it. For the same reason `npm start` replaces its shell with `exec`,
// which Windows lacks.
if (process.argv[2] === 'dev') {
  process.env.NEXT_TELEMETRY_DISABLED = '1';
  // Left to itself, Next listens on every interface.
  process.argv.push('--hostname', process.env.HOST || '127.0.0.1');
  process.env.RERUNWAY_LAUNCHED = '1';
  await import('next/dist/bin/next');
} else {
  await import('../bin/rerunway.mjs');
}
