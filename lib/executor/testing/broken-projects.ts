import type { Random } from '../../sources/dolphinscheduler/demo/random';
import {
  WarehouseBuilder,
  type Dataset,
} from '../../sources/dolphinscheduler/demo/warehouse/builder';
import { FAILING_SOURCE } from '../../sources/dolphinscheduler/demo/warehouse/domains';
import {
  dependentTask,
  shellTask,
  sqlTask,
} from '../../sources/dolphinscheduler/demo/warehouse/tasks';
import type { DemoWorkflow, Warehouse } from '../../sources/dolphinscheduler/demo/warehouse/types';

const MINUTES_APART = 20;
const FAULTS_AT_THE_TOP = ['fails', 'fails', 'missed', 'stopped'] as const;

export function upstreamsOf({ trusts, tasks }: DemoWorkflow): DemoWorkflow[] {
  const declared = tasks.flatMap(({ waitsFor = [] }) => waitsFor.flat());
  return [...trusts, ...declared.map(({ workflow }) => workflow)];
}

function addProject(builder: WarehouseBuilder, project: string): void {
  const { random } = builder;
  const made: (Dataset & { fails: boolean })[] = [];
  for (let index = 0, size = random.int(2, 4); index < size; index++) {
    const table = `${project}.t${index}`;
    const inputs =
      index === 0 ? [] : [...new Set([made.at(-1)!, random.pick(made)])].slice(random.int(-2, -1));
    const fault = index === 0 ? random.pick(FAULTS_AT_THE_TOP) : random.chance(0.2) && 'missed';
    // Waiting for a run that never came would end by itself, and need no start.
    const declares = !fault && inputs.every(({ fails }) => fails) && random.chance(0.7);
    const selects = (index === 0 ? [`src.${project}`] : inputs.map((input) => input.table)).map(
      (name) => `SELECT id FROM ${name} WHERE dt = '\${dt}'`,
    );
    const sql = `INSERT OVERWRITE TABLE ${table} PARTITION (dt = '\${dt}') ${selects.join(' UNION ALL ')}`;
    const clauses = inputs.map(({ workflow }) => [{ workflow, task: null, window: 'today' }]);
    const start = 5 + index * MINUTES_APART;
    const workflow = builder.add({
      ...{ name: `${project}_t${index}`, description: '', project },
      crontab: `0 ${start % 60} ${Math.floor(start / 60)} * * ? *`,
      steps: [
        ...(declares ? [dependentTask(clauses)] : []),
        // A repair takes a second a task, so these keep it running while the executor looks.
        ...Array.from({ length: random.int(0, 4) }, (_, n) => shellTask(`prepare_${n}`, 'true', 5)),
        { ...sqlTask('build', sql, 30), needs: fault === 'fails' ? FAILING_SOURCE : undefined },
      ],
      mishap: fault === 'missed' || fault === 'stopped' ? fault : undefined,
      trusts: declares ? [] : inputs,
    });
    made.push({ table, workflow, start, readyBy: start, fails: declares || fault === 'fails' });
  }
}

/** Small projects that share nothing. After the outage each workflow needs exactly one start. */
export function brokenProjects(count: number, random: Random): Warehouse {
  const builder = new WarehouseBuilder(random, false);
  for (let index = 0; index < count; index++) addProject(builder, `p${index}`);
  return builder.warehouse;
}
