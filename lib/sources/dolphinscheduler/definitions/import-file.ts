import { z } from 'zod';
import { workflowFields } from './definition';
import { emptyDefinition, merge, type Wanted } from './merge';

const MAKER = 'rerunway workflow';
const madeHere = z.tuple([
  z.object({ madeBy: z.literal(MAKER), processDefinition: z.object({ name: z.string() }) }),
]);

/** Stands in for the server's codes where nothing is saved under them. */
export async function serialCodes(count: number): Promise<number[]> {
  return Array.from({ length: count }, (_, index) => index + 1);
}

/** The text for Import Workflow, in 2.0 to 3.4.0. An import gives everything new codes. */
export async function importFile(name: string, wanted: Wanted): Promise<string> {
  const { definition } = await merge(emptyDefinition(name), wanted, serialCodes);
  const { tasks, relations, ...rest } = definition;
  const workflow = {
    ...workflowFields(rest),
    version: 1,
    releaseState: 'OFFLINE',
    flag: 'YES',
    tenantId: -1,
  };
  const file = {
    madeBy: MAKER,
    taskDefinitionList: tasks,
    processDefinition: workflow,
    processTaskRelationList: relations,
    // The same again, as 3.3 renamed them.
    workflowDefinition: workflow,
    workflowTaskRelationList: relations,
  };
  return `${JSON.stringify([file], null, 2)}\n`;
}

/** Whether the text is an earlier `importFile` of that workflow. */
export function isImportFileOf(name: string, text: string): boolean {
  try {
    return madeHere.parse(JSON.parse(text))[0].processDefinition.name === name;
  } catch {
    return false;
  }
}
