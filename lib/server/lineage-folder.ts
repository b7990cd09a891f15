import { readFileSync, realpathSync, statSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { LIMITS } from '../lineage/limits';
import { groupBy } from '../model/collections';

const MAX_FILES = 200_000;
/** No more bytes than this can be within the limit on characters. */
export const MAX_BYTES = LIMITS.characters * 4;

function segmentsOf(file: string): string[] {
  return path.posix
    .normalize(file)
    .split('/')
    .filter((segment) => segment && segment !== '.');
}

function isInside(root: string, file: string): boolean {
  return file.startsWith(root.endsWith(path.sep) ? root : root + path.sep);
}

/** A listing of the team's scripts. Only files that really lie inside the folder are ever read. */
export class ScriptsFolder {
  private readonly byName: Map<string | undefined, string[][]>;

  constructor(
    readonly root: string,
    /** Size and time of change, by path from the root. */
    readonly stamps: ReadonlyMap<string, string>,
  ) {
    this.byName = groupBy([...stamps.keys()].map(segmentsOf), (segments) => segments.at(-1));
  }

  static readonly none = new ScriptsFolder('', new Map());

  /** Hidden files, such as `.git` and `.env`, and links to folders are left out. */
  static async list(folder: string): Promise<ScriptsFolder> {
    const root = await realpath(folder);
    const stamps = new Map<string, string>();
    const folders = [''];
    for (const parent of folders) {
      for (const entry of await readdir(path.join(root, parent), { withFileTypes: true })) {
        if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
        const file = path.posix.join(parent, entry.name);
        if (entry.isDirectory()) folders.push(file);
        else {
          const stats = await stat(path.join(root, file)).catch(() => null);
          if (stats?.isFile()) stamps.set(file, `${stats.size}:${stats.mtimeMs}`);
        }
        if (stamps.size > MAX_FILES) throw new Error(`It holds more than ${MAX_FILES} files.`);
      }
    }
    return new ScriptsFolder(root, stamps);
  }

  sameAs(other: ScriptsFolder): boolean {
    const { stamps } = this;
    return (
      stamps.size === other.stamps.size &&
      [...stamps].every(([file, stamp]) => other.stamps.get(file) === stamp)
    );
  }

  /**
   * Scripts name files by where they are deployed, so `/opt/etl/dwd/a.sql` finds `dwd/a.sql`. One
   * path must end with the whole of the other, and one file must match better than all the rest.
   */
  read(named: string): string | null {
    const wanted = segmentsOf(named);
    const isRelative = !named.startsWith('/');
    const matches = (this.byName.get(wanted.at(-1) ?? '') ?? []).filter((file) => {
      if (file.length > wanted.length && !isRelative) return false;
      const shared = Math.min(file.length, wanted.length);
      return file.slice(-shared).join('/') === wanted.slice(-shared).join('/');
    });
    const fit = (file: string[]): number =>
      file.length === wanted.length ? Infinity : Math.min(file.length, wanted.length);
    const [best, second] = matches.toSorted((a, b) => fit(b) - fit(a));
    return best && !(second && fit(second) === fit(best)) ? this.contents(best) : null;
  }

  /** Where a listed file really is; null for a link that leads outside. */
  locate(listed: string): string | null {
    const file = realpathSync(path.join(this.root, listed));
    return isInside(this.root, file) ? file : null;
  }

  private contents(segments: string[]): string | null {
    try {
      const file = this.locate(segments.join('/'));
      if (file === null) return null;
      // Enough for the reader to refuse it as too large, without reading it.
      if (statSync(file).size > MAX_BYTES) return ' '.repeat(LIMITS.characters + 1);
      return readFileSync(file, 'utf8');
    } catch {
      return null;
    }
  }
}
