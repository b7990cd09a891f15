import { z } from 'zod';
import { checkedEnvironment } from '../server/checked';

const PORT_RANGE = 'must be a number from 1 to 65535';

const addressSchema = z.object({
  HOST: z.string().default('127.0.0.1'),
  PORT: z.coerce
    .number(PORT_RANGE)
    .int(PORT_RANGE)
    .min(1, PORT_RANGE)
    .max(65535, PORT_RANGE)
    .default(3000),
});

export interface Address {
  host: string;
  port: number;
}

export function listeningAddress(variables: Record<string, string | undefined>): Address {
  const { HOST, PORT } = checkedEnvironment(addressSchema, variables);
  return { host: HOST, port: PORT };
}
