import { z } from 'zod';

/** A typed `HH:mm`, or null for none. NFKC turns a Chinese keyboard's colon and digits into plain ones. */
export function clockTime(error: string): z.ZodType<string | null, string> {
  return z
    .string()
    .normalize('NFKC')
    .trim()
    .regex(/^(([01]?\d|2[0-3]):[0-5]\d)?$/, error)
    .transform((time) => (time ? time.padStart(5, '0') : null));
}
