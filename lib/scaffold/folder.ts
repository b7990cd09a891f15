import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { LIMITS } from '../lineage/limits';
import { MAX_BYTES, ScriptsFolder } from '../server/lineage-folder';
import type { Finding, ScriptFile } from './types';

const MAX_SCRIPTS = 5_000;
const MAX_TOTAL_MEGABYTES = 50;
const SCRIPT = /\.(sql|hql)$/i;
const IGNORE_FILE = '.rerunwayignore';

export interface FolderContents {
  files: ScriptFile[];
  /** About the files that could not be had. */
  findings: Finding[];
}

function readScript(folder: ScriptsFolder, file: string): ScriptFile | Finding {
  const fault = (kind: Finding['kind'], detail = ''): Finding => ({ kind, files: [file], detail });
  try {
    const located = folder.locate(file);
    if (located === null) return fault('outside');
    const tooLong = fault('too-long', LIMITS.characters.toLocaleString('en'));
    if (statSync(located).size > MAX_BYTES) return tooLong;
    const bytes = readFileSync(located);
    // English in UTF-16 is valid UTF-8, with a zero in every other byte.
    if (!isUtf8(bytes) || bytes.includes(0)) return fault('not-utf8');
    const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
    return text.length > LIMITS.characters ? tooLong : { path: file, text };
  } catch (error) {
    return fault('unopened', (error as NodeJS.ErrnoException).code);
  }
}

/** The SQL scripts in and below a folder. `excluded` adds to the patterns of its ignore file. */
export async function readFolder(root: string, excluded: string[] = []): Promise<FolderContents> {
  const folder = await ScriptsFolder.list(root).catch((error: NodeJS.ErrnoException) => {
    const isAbsent = error.code === 'ENOENT' || error.code === 'ENOTDIR';
    throw new Error(
      isAbsent ? `${root} is not a folder.` : `Cannot list ${root}: ${error.message}`,
    );
  });
  const ignoreFile = path.join(root, IGNORE_FILE);
  const patterns = existsSync(ignoreFile) ? new TextDecoder().decode(readFileSync(ignoreFile)) : '';
  const scripts = ignore()
    .add(patterns)
    .add(excluded)
    .filter([...folder.stamps.keys()].filter((file) => SCRIPT.test(file)))
    .sort();

  const detail = `${MAX_SCRIPTS.toLocaleString('en')} / ${MAX_TOTAL_MEGABYTES} MB`;
  const tooMany: FolderContents = {
    files: [],
    findings: [{ kind: 'too-many', files: [], detail }],
  };
  if (scripts.length > MAX_SCRIPTS) return tooMany;
  const contents: FolderContents = { files: [], findings: [] };
  let bytes = 0;
  for (const script of scripts) {
    const read = readScript(folder, script);
    if ('kind' in read) contents.findings.push(read);
    else {
      contents.files.push(read);
      if ((bytes += Buffer.byteLength(read.text)) > MAX_TOTAL_MEGABYTES * 1e6) return tooMany;
    }
  }
  return contents;
}
