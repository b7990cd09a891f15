import { maskCredentials } from '../../lineage/mask';
import { SENSOR_WINDOW, type Dependency, type Starter, type Task } from '../../model/catalog';
import { groupBy } from '../../model/collections';
import { text } from '../sql';
import { codeOf } from './schema';
import { bare, fieldsOf, listOf, taskFields, type Fields, type SerializedDag } from './serialized';
import { jinjaDaysOf, operatorOf, scriptsOf, type Connections } from './task-scripts';
import { timingOf, type Timing } from './timing';

/** A DAG's trigger operators and assets, each under keys at which the two ends meet. */
export interface Signals {
  sent: { key: string; taskCode: string }[];
  awaited: ({ key: string } & Pick<Starter, 'asset' | 'alone'>)[];
}

/** What is kept of a serialized DAG. */
export interface Definition extends Omit<Timing, 'assets'>, Signals {
  tasks: Task[];
  catchUp: boolean;
  /** A script prints the data interval, which can differ between runs with one logical date. */
  usesInterval: boolean;
}

/** An asset can be referred to by either. What an alias stands for is only known at run time. */
function keysOf(asset: unknown): string[] {
  if (text(fieldsOf(asset).__type).includes('alias')) return [];
  const { uri, name } = fieldsOf(bare(asset));
  return [uri && `uri ${uri}`, name && `name ${name}`].filter((key) => typeof key === 'string');
}

function awaitedIn(condition: unknown, alone: boolean): Signals['awaited'] {
  const { __type, objects, name, uri } = fieldsOf(condition);
  const asset = maskCredentials(text(name ?? uri));
  if (!Array.isArray(objects))
    return keysOf(condition)
      .slice(0, 1)
      .map((key) => ({ key, asset, alone }));
  const enough = objects.length === 1 || text(__type).endsWith('_any');
  return objects.flatMap((member) => awaitedIn(member, alone && enough));
}

function awaitedBy(sensor: Fields, dagId: string): Dependency[][] {
  const named = listOf(sensor.external_task_ids ?? sensor.external_task_id).map(text);
  const known = named.length > 0 && !named.some((id) => id.includes('{{'));
  return (known ? named : [null]).map((taskCode) => [
    { workflowCode: codeOf(dagId), taskCode, window: SENSOR_WINDOW },
  ]);
}

export function definitionOf(
  dagId: string,
  dag: SerializedDag,
  catchUpByDefault: boolean,
  connections: Connections,
): Definition {
  const { assets, ...timing } = timingOf(dag);
  const days = jinjaDaysOf(timing.schedule);
  const operators = new Map(dag.tasks.map(taskFields).map((it) => [text(it.task_id), it]));
  const arrows = [...operators].flatMap(([from, { downstream_task_ids }]) =>
    listOf(downstream_task_ids).map((to) => ({ from, to: text(to) })),
  );
  const arrowsInto = groupBy(arrows, ({ to }) => to);
  const declared = groupBy(
    dag.dag_dependencies,
    (it) => `${it.dependency_type} ${it.dependency_id}`,
  );

  const tasks = [...operators].map(([code, operator]): Task => ({
    code,
    name: code,
    enabled: true,
    calls: null,
    parameters: {},
    outputs: [],
    type: text(operator._operator_name) || operatorOf(operator),
    after: arrowsInto.get(code)?.map(({ from }) => from) ?? [],
    waitsFor:
      declared.get(`sensor ${code}`)?.flatMap(({ source }) => awaitedBy(operator, source)) ?? [],
    scripts: scriptsOf(operator, dag.params, days, connections),
  }));
  const sent = [...operators].flatMap(([taskCode, { outlets }]) =>
    [
      ...listOf(outlets).flatMap(keysOf),
      ...(declared.get(`trigger ${taskCode}`) ?? []).map(({ target }) => `dag ${target}`),
    ].map((key) => ({ key, taskCode })),
  );
  return {
    ...timing,
    tasks,
    sent,
    awaited: [{ key: `dag ${dagId}`, asset: null, alone: true }, ...awaitedIn(assets, true)],
    catchUp: dag.catchup ?? catchUpByDefault,
    usesInterval: tasks.some(({ scripts }) =>
      scripts.some((it) => it.text.includes('data_interval_')),
    ),
  };
}
