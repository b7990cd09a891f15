import { afterAll, describe, expect, test, vi } from 'vitest';
import { auditOf } from '../../graph/audit';
import { isHidden } from '../../model/hidden';
import { runId } from '../../model/run';
import { daySpan, SECOND } from '../../model/time';
import { CHOICE_KINDS, findChoices } from '../../plan/choices';
import type { Command } from '../../plan/commands';
import { deadlinesToday } from '../../plan/deadlines';
import { draftPlan } from '../../plan/draft';
import { absorbUpdate } from '../../plan/plan-data';
import { progressOf, tallyOf } from '../../plan/progress';
import type { StepState } from '../../plan/room-types';
import { SourceError } from '../../sources/source-error';
import { setPolicy } from '../../store/decisions';
import { openStore } from '../../store/store';
import { createTestDatabase } from '../../testing/databases';
import { dayPage } from '../../timeline/day-page';
import { runDetail } from '../../timeline/run-detail';
import { parseView } from '../../timeline/view';
import { Monitor } from '../monitor';
import { Ledger } from '../plans/ledger';
import { savePlan } from '../plans/plans';
import { previewOf } from '../plans/preview';
import { handleRequest } from '../plans/requests';
import { Room } from '../plans/room';
import { runPreviewOf } from '../plans/run-preview';
import { parseSettings } from '../settings';
import { mayConfirm, mayRule, maySetPolicy } from './decision-rights';
import { mayCommand, maySave } from './plan-rights';
import { ALL_RIGHTS, rightsOf, type Rights } from './rights';
import { visibleDeadlines, visibleDraft, visiblePreview } from './visible-outlook';
import { visiblePlan, visiblePlans } from './visible-plan';
import { visibleSnapshot } from './visible-snapshot';
import { visibleStatus } from './visible-status';

const TODAY = '2026-06-02';
const scope = { span: daySpan(TODAY, 'Asia/Shanghai') };
const now = () => Date.parse(`${TODAY}T07:30:30+08:00`) + SECOND;

// The demo's outage, with a deadline on many workflows and a note, claim or mark on every step.
const database = await createTestDatabase('sqlite');
const store = await openStore(database.url);
const monitor = new Monitor({ settings: parseSettings({}), store: async () => store, now });
await monitor.settle();
const { catalog } = (await monitor.snapshot())!;
for (const code of [...catalog.workflows.keys()].filter((_, index) => index % 5 === 0))
  await setPolicy(store, monitor.sourceId, code, { rerun: 'normal', deadline: '09:00' });
await monitor.reloadDecisions();
const snapshot = (await monitor.snapshot())!;
const around = { store, monitor, now };

async function roomFor(wanted: Parameters<typeof savePlan>[2]): Promise<Room> {
  const id = (await savePlan(around, snapshot, wanted, null))!;
  const opened = new Room((await Ledger.load(store, monitor.sourceId, id))!, around, () => {});
  await opened.enter();
  afterAll(() => opened.close());
  return opened;
}

const room = await roomFor(scope);
const { steps } = room.ledger;
for (const { code, name } of catalog.projects) {
  const stepIds = steps.filter((step) => step.projectCode === code).map(({ id }) => id);
  const commands: Command[] = [
    { kind: 'note', stepIds, text: `note of ${code}` },
    { kind: 'claim', stepIds },
    { kind: 'hold', stepIds: stepIds.slice(0, 1), text: `reason of ${code}` },
    { kind: 'tick', stepIds: stepIds.slice(1, 3) },
  ];
  for (const command of commands)
    await handleRequest(room, { id: name, seen: Infinity, command }, `person of ${code}`);
}
// Each project also has a step that has been sent for, and one that the scheduler refused.
await room.ledger.change((revision) => ({
  entries: [],
  states: new Map(
    catalog.projects.flatMap(({ code }) => {
      const stamp = { by: `person of ${code}`, at: now(), revision };
      const own = steps.filter((step) => step.projectCode === code).slice(3, 5);
      return own.map(({ id, action }, index): [string, StepState] => {
        const state = index === 0 ? 'queued' : 'refused';
        const launch = { attempt: 1, version: 1, state, at: now(), message: `of ${code}` } as const;
        const confirmed = { ...stamp, action, cautions: [] };
        return [id, { ...room.ledger.states.get(id), launch, confirmed }];
      });
    }),
  ),
}));
afterAll(async () => {
  await monitor.stop();
  await store.close();
  await database.drop();
});

function granted(
  grants: Record<string, 'read' | 'write'>,
  admin = false,
  confirmed = true,
): Rights {
  const account = { name: 'someone', admin, projects: new Map(Object.entries(grants)) };
  const words = { workflow: 'hidden', project: 'elsewhere', person: 'somebody' };
  return rightsOf(
    { account, source: null, confirmed },
    { sources: [{ id: null, kind: 'dolphinscheduler' }], secret: 'secret', words },
  );
}

/** All that pages, exports and calls are made from. */
async function allShownTo(rights: Rights): Promise<string> {
  const visible = visibleSnapshot(rights, snapshot);
  const plan = (await visiblePlan(rights, room))!;
  const { plan: summary, steps, states, log } = plan.ledger;
  const viewport = { first: 0, count: 400, pixels: 800, folded: [], rankedAt: null };
  const runs = [...catalog.workflows.keys()].map((code) => snapshot.runsOf(code, scope.span)[0]);
  const runIds = [...snapshot.findings.keys(), ...runs.flatMap((run) => (run ? runId(run) : []))];
  const shown = [
    [visible.graph, visible.decisions, visible.findings, visible.quickRuns, auditOf(visible)],
    [...visible.catalog.workflows.values()],
    dayPage(visible, TODAY, parseView(''), viewport),
    runIds.map((id) => runDetail(visible, id)),
    CHOICE_KINDS.map((kind) => findChoices(visible, kind, kind === 'project' ? '' : '_')),
    visibleDeadlines(rights, snapshot, deadlines),
    visibleDraft(rights, snapshot, draft),
    visiblePreview(rights, snapshot, preview),
    [plan.updateSince(0), plan.watch(), summary, steps, states, log],
    await visiblePlans(rights, around, { skip: 0, take: 10 }),
    await runPreviewOf(room, 'all', rights),
  ];
  return JSON.stringify(shown, (_, value) =>
    value instanceof Map || value instanceof Set ? [...value] : value,
  );
}

const deadlines = deadlinesToday(snapshot, true);
const draft = draftPlan(snapshot, scope);
const preview = await previewOf(around, snapshot, scope);

/** What would give away any project but this one. */
function secretsFrom(projectCode: string): string[] {
  const own = (code: string) => catalog.workflows.get(code)!.project.code === projectCode;
  const namesIn = (wanted: boolean) => [
    ...[...catalog.workflows.values()].filter(({ code }) => own(code) === wanted),
    ...[...snapshot.graph.tables.values()].filter(
      ({ readers, writers }) => [...readers, ...writers].some(own) === wanted,
    ),
  ];
  const known = new Set(namesIn(true).map(({ name }) => name));
  const others = catalog.projects.filter(({ code }) => code !== projectCode);
  return [
    ...[...namesIn(false), ...others].flatMap(({ name }) => (known.has(name) ? [] : `"${name}"`)),
    ...[...catalog.workflows.keys()].filter((code) => !own(code)),
    ...others.map(({ code }) => code),
  ];
}

describe.each(catalog.projects)('someone who may read only $name', ({ code, name }) => {
  const rights = granted({ [code]: 'read' });

  test('is shown no name, code, table, note or person of another project', async () => {
    const shown = await allShownTo(rights);
    expect(shown).toContain(`"${name}"`);
    expect(secretsFrom(code).filter((secret) => shown.includes(secret))).toEqual([]);
  });

  test('sees each step stand as it really does, and each bad run as bad', async () => {
    const { content, states } = absorbUpdate(
      null,
      (await visiblePlan(rights, room))!.updateSince(0),
    );
    const [seen, real] = [progressOf(content.rows, states), progressOf(steps, room.ledger.states)];
    const standings = (all: typeof real) =>
      [...all.values()].map(({ phase, blockers }) => [phase, blockers.length]);
    expect(standings(seen)).toEqual(standings(real));
    expect(tallyOf(seen, states)).toEqual(room.ledger.plan.tally);

    const visible = visibleSnapshot(rights, snapshot);
    for (const [id, { run }] of snapshot.findings) {
      if (catalog.workflows.get(run.workflowCode)!.project.code !== code) continue;
      const why = (of: typeof snapshot) =>
        runDetail(of, id)!.finding!.chain.map((it) => it.problem);
      expect(why(visible)).toEqual(why(snapshot));
    }
  });
});

const stepOf = (id: string) => room.ledger.byId.get(id)!;
const reader = steps.find(({ after, projectCode }) =>
  after.some((id) => stepOf(id).projectCode !== projectCode),
)!;
const blocker = reader.after.map(stepOf).find((it) => it.projectCode !== reader.projectCode)!;
const writer = granted({ [reader.projectCode]: 'write' });
const both = granted({ [reader.projectCode]: 'write', [blocker.projectCode]: 'read' });
const everywhere = (level: 'read' | 'write') =>
  granted(Object.fromEntries(catalog.projects.map(({ code }) => [code, level])));

test('the search for secrets finds them where nothing is hidden', async () => {
  const shown = await allShownTo(everywhere('read'));
  expect(secretsFrom(reader.projectCode).filter((secret) => !shown.includes(secret))).toEqual([]);
});

test('a blocker in another project is listed, in disguise', async () => {
  const { rows } = (await visiblePlan(writer, room))!.updateSince(0).content!;
  const disguised = rows[blocker.position]!;
  expect(isHidden(disguised.id)).toBe(true);
  expect(disguised).toMatchObject({ workflow: 'hidden', link: null, chain: [], readOnly: true });
  expect(rows[reader.position]!.after).toContain(disguised.id);
});

test('a command takes the right to write all that it affects', async () => {
  const tick = (...stepIds: string[]): Command => ({ kind: 'tick', stepIds });
  expect(await mayCommand(writer, room, tick(reader.id))).toBe(true);
  expect(await mayCommand(everywhere('write'), room, { kind: 'close' })).toBe(true);
  expect(await mayCommand(writer, room, { kind: 'run', stepIds: [reader.id] })).toBe(true);
  const offered = draft.offers.find(({ step }) => step.projectCode !== reader.projectCode)!;
  const refused: Command[] = [
    tick(blocker.id),
    tick(reader.id, blocker.id),
    tick('no-such-step'),
    { kind: 'skip', stepIds: [blocker.id], text: 'fine' },
    { kind: 'run', stepIds: [reader.id, blocker.id] },
    { kind: 'run', stepIds: [reader.id], cap: 50 },
    { kind: 'send-again', stepIds: [blocker.id] },
    { kind: 'pause' },
    { kind: 'lanes', lanes: 2 },
    { kind: 'close' },
    { kind: 'add', offerIds: [offered.step.id] },
  ];
  for (const command of refused) {
    for (const rights of [writer, both, everywhere('read')])
      expect(await mayCommand(rights, room, command), command.kind).toBe(false);
  }
});

test('marks, rules, policies and confirmations are writes', () => {
  const marking = { ...scope, origin: { kind: 'workflow' as const, key: blocker.workflowCode } };
  const earlier = { ...marking, span: daySpan('2026-05-31', 'Asia/Shanghai') };
  expect(draftPlan(snapshot, earlier).marks).not.toEqual([]);
  expect(maySave(both, snapshot, earlier)).toBe(false);
  expect(maySave(everywhere('write'), snapshot, earlier)).toBe(true);
  expect(maySave(everywhere('read'), snapshot, scope)).toBe(false);

  const [upstream, downstream] = [blocker.workflowCode, reader.workflowCode];
  expect(mayRule(both, snapshot, { upstream, downstream })).toBe(true);
  expect(mayRule(writer, snapshot, { upstream, downstream })).toBe(false);
  expect(mayRule(both, snapshot, { upstream: downstream, downstream: upstream })).toBe(false);
  expect(maySetPolicy(both, snapshot, reader)).toBe(true);
  expect(maySetPolicy(both, snapshot, blocker)).toBe(false);
  const [table] = [...snapshot.graph.tables].find(([, { shared }]) => shared)!;
  expect(mayConfirm(writer, snapshot, { table })).toBe(false);
  expect(mayConfirm(everywhere('write'), snapshot, { table })).toBe(true);
});

test('a preview of a run goes by the project that a workflow is in now', async () => {
  const { id } = (await runPreviewOf(room, 'all', ALL_RIGHTS))!.steps[0]!;
  const { workflowCode, projectCode } = stepOf(id);
  const project = catalog.projects.find(({ code }) => code !== projectCode)!;
  const moved = { ...catalog.workflows.get(workflowCode)!, project };
  const workflows = new Map(catalog.workflows).set(workflowCode, moved);
  const later = { ...snapshot, catalog: { ...catalog, workflows }, graph: { ...snapshot.graph } };
  const entering = vi.spyOn(room, 'enter').mockResolvedValue();
  const reading = vi.spyOn(room, 'snapshot').mockResolvedValue(later);
  const previewFor = (code: string) => runPreviewOf(room, [id], granted({ [code]: 'write' }));
  const [before, after] = [await previewFor(projectCode), await previewFor(project.code)];
  entering.mockRestore();
  reading.mockRestore();
  expect(before).toMatchObject({ steps: [], cautioned: [], leftOut: [], hidden: 1 });
  expect(after).toMatchObject({ steps: [{ id }], hidden: 0 });
});

test('a plan’s gaps in another project are masked, and still counted', () => {
  const { workflowCode, workflow } = blocker;
  const spot = { workflowCode, workflow, task: 'x', detail: 'y', reason: 'unparsed' as const };
  const gaps = { blindSpots: [spot], sharedTables: ['theirs'] };
  expect(visibleDraft(both, snapshot, { ...draft, ...gaps }).blindSpots).toEqual([spot]);
  const { blindSpots, sharedTables } = visibleDraft(writer, snapshot, { ...draft, ...gaps });
  expect(blindSpots).toMatchObject([{ workflow: 'hidden', task: '…', detail: '…' }]);
  expect(isHidden(blindSpots[0]!.workflowCode)).toBe(true);
  expect(sharedTables).toEqual(['…']);
});

test('only a source’s administrators are told why it cannot be read', () => {
  const status = { ...monitor.status(), problem: new SourceError('timeout', 'db:3306').problem };
  const unconfirmedAdmin = granted({}, true, false);
  expect(visibleStatus(ALL_RIGHTS, status)).toEqual(status);
  expect(visibleStatus(unconfirmedAdmin, status)).toEqual(status);
  for (const shown of [
    visibleStatus(writer, status),
    visibleStatus(unconfirmedAdmin, { ...status, name: 'east' }),
  ]) {
    expect(shown.problem?.code).toBe('withheld');
    expect(JSON.stringify(shown)).not.toContain('db:3306');
  }
});

const narrow = await roomFor({ ...scope, target: reader.workflowCode });

test('a plan is listed and opened only for those whom it concerns', async () => {
  const involved = new Set(narrow.ledger.steps.map((step) => step.projectCode));
  const outsider = granted({
    [catalog.projects.find(({ code }) => !involved.has(code))!.code]: 'write',
  });
  const listed = async (rights: Rights) =>
    (await visiblePlans(rights, around, { skip: 0, take: 10 })).find(
      ({ id }) => id === narrow.ledger.plan.id,
    );
  expect(await listed(outsider)).toBeUndefined();
  expect(await visiblePlan(outsider, narrow)).toBeNull();
  expect(await visiblePlan(granted({}), room)).toBeNull();
  expect((await listed(writer))!.details.title.target).toBe(reader.workflow);
  const upstream = granted({ [blocker.projectCode]: 'read' });
  expect((await listed(upstream))!.details.title.target).toBe('elsewhere');
});
