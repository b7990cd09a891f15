import type { Catalog } from '../../model/catalog';
import { entryOf } from '../../model/collections';
import { familyOf } from '../../model/family';
import type { LimitedRights } from './rights';

const RUN_SUFFIX = /-m?\d+$/;

/** Tells which workflows someone may see, and gives the others their aliases. */
export class Veil {
  private readonly aliases = new Map<string, string>();
  private readonly realCodes = new Map<string, string>();

  constructor(
    readonly rights: LimitedRights,
    readonly catalog: Catalog,
    /** The projects of workflows that may have been deleted, by workflow code. */
    private readonly formerProjects: ReadonlyMap<string, string> = new Map(),
  ) {}

  sees(code: string): boolean {
    const project = this.projectOf(code);
    return project !== undefined && this.rights.canRead(project);
  }

  writes(code: string): boolean {
    const project = this.projectOf(code);
    return project !== undefined && this.rights.canWrite(project);
  }

  seesRun(id: string): boolean {
    return this.sees(id.replace(RUN_SUFFIX, ''));
  }

  /** Its tables and scripts include those of its sub-workflows, which may be another project's. */
  seesInside(code: string): boolean {
    const workflow = this.catalog.workflows.get(code);
    if (!workflow || !this.sees(code)) return this.sees(code);
    return familyOf(this.catalog, workflow).workflows.every((member) => this.sees(member.code));
  }

  seesInsideRun(id: string): boolean {
    return this.seesInside(id.replace(RUN_SUFFIX, ''));
  }

  code(code: string): string {
    if (this.sees(code)) return code;
    return entryOf(this.aliases, code, () => {
      const alias = this.rights.disguise.alias(code);
      this.realCodes.set(alias, code);
      return alias;
    });
  }

  runId(id: string): string {
    const code = id.replace(RUN_SUFFIX, '');
    return this.code(code) + id.slice(code.length);
  }

  /** Undoes `code`, for an alias that this veil gave. */
  realCode(alias: string): string | undefined {
    return this.realCodes.get(alias);
  }

  realRunId(id: string): string | undefined {
    const alias = id.replace(RUN_SUFFIX, '');
    return this.realCodes.get(alias)?.concat(id.slice(alias.length));
  }

  private projectOf(code: string): string | undefined {
    return this.catalog.workflows.get(code)?.project.code ?? this.formerProjects.get(code);
  }
}

/** Lists and `has` only what is visible, but `get` also explains an alias met on the way. */
export class VisibleMap<V> extends Map<string, V> {
  constructor(
    entries: Iterable<readonly [string, V]>,
    private readonly standIn: (alias: string) => V | undefined,
  ) {
    super(entries);
  }

  get(key: string): V | undefined {
    return super.get(key) ?? this.standIn(key);
  }
}
