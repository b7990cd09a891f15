import pLimit from 'p-limit';
import type { Catalog, Project, Workflow } from '../../model/catalog';
import type { Database, Row } from '../database';
import { text } from '../sql';
import { flowCode } from './codes';
import type { DateParameter } from './date-parameter';
import { jobsOf, type Job } from './jobs';
import { NO_OPTIONS, runsAlone } from './options';
import { readChecksums, readProjectFiles, type ProjectFiles } from './project-files';
import { TriggerReader, type FlowTrigger } from './triggers';

/** Projects whose blobs are fetched together. */
const PROJECTS_AT_ONCE = 20;

/** A workflow, with what only Azkaban knows of it. */
export interface Flow {
  workflow: Workflow;
  projectId: number;
  jobs: Job[];
  trigger: FlowTrigger | null;
}

interface Upload {
  stamp: string;
  checksum: string | undefined;
  version: number;
  project: Project;
  files: ProjectFiles;
  /** Flow 1.0 lists an embedded flow beside the others. */
  embedded: Set<string>;
}

function stampOf({ name, version }: Row): string {
  return `${text(version)} ${text(name)}`;
}

/** All that a flow takes from its trigger. Firing changes none of it. */
function termsOf(trigger: FlowTrigger | null): string {
  return JSON.stringify([trigger?.schedule, trigger?.options]);
}

/** Reads projects, flows and schedules, fetching blobs only for what has changed. */
export class CatalogReader {
  /** By workflow code. */
  flows: ReadonlyMap<string, Flow> = new Map();
  private catalog: Catalog = { projects: [], workflows: new Map() };
  private readonly uploads = new Map<number, Upload>();
  private readonly triggers: TriggerReader;
  /** The commander reads too, beside the monitor. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly db: Database,
    private readonly date: DateParameter | undefined,
  ) {
    this.triggers = new TriggerReader(db);
  }

  /** `recheck` names the projects in which to look for edits that leave the version alone. */
  read(recheck: number[] | 'all' = []): Promise<Catalog> {
    return this.inTurn(async () => {
      const rows = await this.db.query(
        'SELECT id, name, version FROM projects WHERE active = 1 ORDER BY id',
      );
      await this.readUploads(rows, recheck);
      this.assemble(await this.triggers.read());
      return this.catalog;
    });
  }

  private async readUploads(rows: Row[], recheck: number[] | 'all'): Promise<void> {
    const byId = new Map(rows.map((row) => [Number(row.id), row]));
    for (const id of this.uploads.keys()) if (!byId.has(id)) this.uploads.delete(id);
    const isNew = (id: number): boolean => this.uploads.get(id)?.stamp !== stampOf(byId.get(id)!);
    const suspects = [...byId.keys()].filter(
      (id) => recheck === 'all' || recheck.includes(id) || isNew(id),
    );
    const checksums = await readChecksums(this.db, suspects);
    const changed = suspects.filter(
      (id) => isNew(id) || this.uploads.get(id)?.checksum !== checksums.get(id),
    );
    while (changed.length > 0) {
      const batch = changed.splice(0, PROJECTS_AT_ONCE);
      for (const [id, files] of await readProjectFiles(this.db, batch)) {
        const row = byId.get(id)!;
        const nodes = [...files.flows.values()].flatMap((flow) => flow?.nodes ?? []);
        this.uploads.set(id, {
          stamp: stampOf(row),
          checksum: checksums.get(id),
          files,
          version: Number(row.version),
          project: { code: String(id), name: text(row.name), parameters: {} },
          embedded: new Set(nodes.flatMap((node) => node.embeddedFlowId ?? [])),
        });
      }
    }
  }

  private assemble(triggers: Map<string, FlowTrigger>): void {
    const flows = new Map<string, Flow>();
    for (const [projectId, upload] of this.uploads) {
      for (const [flowId, graph] of upload.files.flows) {
        if (graph?.embeddedFlow) continue;
        const code = flowCode(projectId, flowId);
        const [known, trigger] = [this.flows.get(code), triggers.get(code) ?? null];
        const stands =
          known?.workflow.project === upload.project &&
          (known.trigger === trigger || termsOf(known.trigger) === termsOf(trigger));
        flows.set(code, stands ? { ...known, trigger } : this.flowOf(upload, flowId, trigger));
      }
    }
    this.flows = flows;
    const projects = [...this.uploads.values()].map(({ project }) => project);
    const { catalog } = this;
    const same =
      projects.length === catalog.projects.length &&
      projects.every((project, index) => project === catalog.projects[index]) &&
      [...flows].every(([code, { workflow }]) => catalog.workflows.get(code) === workflow);
    if (same) return;
    const workflows = new Map([...flows].map(([code, { workflow }]) => [code, workflow]));
    this.catalog = { projects, workflows };
  }

  private flowOf(upload: Upload, flowId: string, trigger: FlowTrigger | null): Flow {
    const { project, files, version } = upload;
    const projectId = Number(project.code);
    const options = trigger?.options ?? NO_OPTIONS;
    const date = this.date && { [this.date.name]: this.date.placeholder };
    const overrides = { ...options.flowParameters, ...date };
    const jobs = jobsOf(files, flowId, { overrides, disabled: options.disabled });
    const online = !files.flows.get(flowId)?.isLocked;
    // The tables of a flow that only runs inside others are theirs.
    const onlyEmbedded = !trigger && upload.embedded.has(flowId);
    // Skipping stops nothing that runs: the new start is refused, and the commander waits its turn.
    const inTurn = runsAlone(options) || options.concurrentOption === 'pipeline';
    const workflow: Workflow = {
      project,
      version,
      online,
      name: flowId,
      description: '',
      parameters: {},
      code: flowCode(projectId, flowId),
      owner: trigger?.submitUser,
      overlap: inTurn ? 'wait' : 'parallel',
      tasks: (jobs ?? []).map(({ task }) => (onlyEmbedded ? { ...task, scripts: [] } : task)),
      schedules: trigger
        ? [{ ...trigger.schedule, online: online && trigger.schedule.online }]
        : [],
      problems: [
        ...(trigger?.problems ?? []),
        ...(jobs ? [] : [{ kind: 'malformed-task', subject: flowId } as const]),
      ],
    };
    return { workflow, projectId, jobs: jobs ?? [], trigger };
  }
}
