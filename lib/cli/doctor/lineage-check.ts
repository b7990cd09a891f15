import type { Unread } from '../../lineage/types';
import type { Catalog } from '../../model/catalog';
import { groupBy } from '../../model/collections';
import { LineageIndex } from '../../server/lineage-index';
import type { Settings } from '../../server/settings';
import { ok, warn, type Finding } from './finding';

const BY_HAND = 'Add their edges on the Dependencies page.';

const ADVICE: Record<Unread['reason'], string> = {
  'missing-file':
    "Tasks that run a file which is not at hand: %. Point RERUNWAY_SCRIPTS at a copy of the team's scripts.",
  'needs-alias':
    'Tasks whose catalog is in doubt: %. Name their data sources under catalogAliases in RERUNWAY_CONFIG.',
  'opaque-program': `Tasks that run a program whose tables cannot be seen: %. ${BY_HAND}`,
  'unresolved-name': `Tasks that work out a table's name as they run: %. ${BY_HAND}`,
  unparsed: `Tasks with a statement that cannot be parsed: %. ${BY_HAND}`,
  'too-large': `Tasks whose script is too large to read: %. ${BY_HAND}`,
};

/** The cache is in the store, which a check must not touch. */
const NO_CACHE = { read: async () => new Map<string, string>(), write: async () => {} };

export async function* checkLineage(
  catalog: Catalog,
  { scriptsFolder, catalogAliases }: Settings,
): AsyncGenerator<Finding> {
  const index = new LineageIndex({ scriptsFolder, catalogAliases, cache: NO_CACHE });
  await index.update(catalog);
  const tasks = [...catalog.workflows.values()].flatMap((workflow) =>
    workflow.tasks.flatMap((task) => {
      const reasons = index.of(task)?.unread.map(({ reason }) => reason);
      return reasons ? [{ name: `${workflow.name} / ${task.name}`, reasons }] : [];
    }),
  );
  if (tasks.length === 0) {
    yield warn('lineage', `No task has a script to read, so no edge is inferred. ${BY_HAND}`);
    return;
  }
  const whole = tasks.filter(({ reasons }) => reasons.length === 0).length;
  const share = Math.floor((100 * whole) / tasks.length);
  yield ok(
    'lineage',
    `${whole} of ${tasks.length} tasks with scripts are read in full (${share}%).`,
  );

  const gaps = tasks.flatMap(({ name, reasons }) =>
    [...new Set(reasons)].map((reason) => ({ name, reason })),
  );
  for (const [reason, { length, 0: first }] of groupBy(gaps, (gap) => gap.reason)) {
    const which = `${length}, such as ${JSON.stringify(first?.name)}`;
    yield warn('lineage', ADVICE[reason].split('%').join(which));
  }
}
