import { z } from 'zod';
import { javaZone } from './java-zones';

/** A zone id as a schedule would hold it. */
export const zoneSchema = z
  .string()
  .transform(javaZone)
  .pipe(z.string('must be a zone that Java knows, such as Asia/Shanghai or GMT+8'));
