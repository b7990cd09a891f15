import { execFileSync } from 'node:child_process';
import type { Figure } from '../figures';

export function workflow(): Figure[] {
  const script = `${import.meta.dirname}/../workflow.ts`;
  const output = execFileSync(process.execPath, ['--import=tsx', script], { encoding: 'utf8' });
  const value = Number(/^elapsed: ([\d.]+) s/m.exec(output)?.[1]);
  return [{ what: '`rerunway workflow` on 1,000 scripts', value, unit: 's' }];
}
