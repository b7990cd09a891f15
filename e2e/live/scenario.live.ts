import { userInfo } from 'node:os';
import { afterAll } from 'vitest';
import { DsClient } from './api/client';
import { connect } from './database';
import { describePhases } from './describe-phases';
import { saveRecording } from './recording/files';
import { Recorder } from './recording/recorder';
import { PHASES } from './scenario/phases';
import { Stage } from './scenario/stage';
import { openServer } from './server/settings';

const server = await openServer(process.env);
const database = await connect(server.databaseUrl);
const client = new DsClient(server, userInfo().username);
const stage = new Stage(server, client, database);
const recorder = await Recorder.open(stage);
const { recording } = recorder;
const phases = PHASES.filter((phase) => server.control || !phase.needsControl);

afterAll(async () => {
  try {
    if (process.env.LIVE_DS_RECORD === 'on' && recording.phases.length === phases.length) {
      saveRecording(recording, stage.workspace.root);
    }
    await stage.deployment.takeOffline();
  } finally {
    stage.workspace.remove();
    await database.close();
    await server.close();
  }
});

describePhases({
  recording,
  sourceUrl: server.databaseUrl,
  phases,
  async enter(phase) {
    if (phase === phases[0]) await stage.connect();
    await phase.play(stage);
    await recorder.record(phase);
  },
});
