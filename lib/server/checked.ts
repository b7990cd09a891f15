import { z } from 'zod';

/** Settings that fit their schema. The error names each fault, and never repeats a value. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, where: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => `${issue.path.join('.')} ${issue.message}`);
  throw new Error(`Bad settings in ${where}: ${faults.join('; ').trim()}`);
}

/** A variable that is set to nothing counts as not set. */
export function checkedEnvironment<T>(
  schema: z.ZodType<T>,
  variables: Record<string, string | undefined>,
): T {
  const given = Object.fromEntries(Object.entries(variables).filter(([, value]) => value));
  return checked(schema, given, 'the environment');
}

export function webAddress(example: string): z.ZodURL {
  return z.url({ protocol: /^https?$/, error: `must be like ${example}` });
}
