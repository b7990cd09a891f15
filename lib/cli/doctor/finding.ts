/** One line of the report. Nothing in it may hold a secret. */
export interface Finding {
  check: string;
  level: 'ok' | 'warn' | 'FAIL';
  /** What was found and, unless all is well, what to do. */
  text: string;
}

const finding =
  (level: Finding['level']) =>
  (check: string, text: string): Finding => ({ check, level, text });

export const ok = finding('ok');
export const warn = finding('warn');
export const fail = finding('FAIL');
