import type { Piece } from '../lineage/sql/tokens';
import type { Finding } from './types';

const STRING = /^([eE]?'|"|\$\w*\$(?!\{))/;
const LONE_VALUE = /^(['"]?)\$\{[^}]*\}\1$/;
/** DolphinScheduler swallows a quote that touches `!{name}`. */
const BREAKS_STRING = /\$\{[^{}]{1,200}\}|(?<=['"])!\{[^{}]{1,200}\}|!\{[^{}]{1,200}\}(?=['"])/;
const BEFORE_NAME = /^(\.|use|from|join|table|into|exists|update)$/i;

/** The parameters of one statement that DolphinScheduler would not fill in as a shell or Hive does. */
export function parameterTraps(pieces: Piece[]): [Finding['kind'], string][] {
  const words = pieces.filter(({ blank }) => !blank).map(({ text }) => text);
  return words.flatMap((word, at): [Finding['kind'], string][] => {
    if (STRING.test(word)) {
      const [parameter] = BREAKS_STRING.exec(word) ?? [];
      return parameter && !LONE_VALUE.test(word) ? [['bound-in-string', parameter]] : [];
    }
    if (!word.includes('${')) return [];
    const isInName = BEFORE_NAME.test(words[at - 1] ?? '') || words[at + 1] === '.';
    return isInName || !LONE_VALUE.test(word) ? [['bound-name', word]] : [];
  });
}

function bareName(name: string): string {
  return name.replace(/^hive(var|conf):/, '');
}

/** The first of the parameters that is really a variable, which one of the statements sets. */
export function ownVariable(statements: string[], parameters: string[]): string | undefined {
  const assigned = statements.flatMap((text) => /^set\s+([\w.:]+)\s*=/i.exec(text)?.[1] ?? []);
  const own = new Set(assigned.map(bareName));
  return parameters.find((name) => own.has(bareName(name)));
}
