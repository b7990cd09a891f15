/** No scheduler's code starts like this, since a source's id cannot hold an underscore. */
export const HIDDEN_PREFIX = 'hidden_~';

/** Whether a workflow code or run id stands in for one that the viewer may not see. */
export function isHidden(codeOrId: string): boolean {
  return codeOrId.startsWith(HIDDEN_PREFIX);
}
