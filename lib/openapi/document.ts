import { z } from 'zod';
import { version } from '../../package.json';
import { SESSION_COOKIE } from '../server/access/sessions';
import { API_ROOT, CALLS, type Call } from './calls';
import { errorReply } from './replies';

type Schemas = Partial<Record<'query' | 'body' | 'params', z.ZodType>>;

/** Each call's route module. `apiHandler` leaves on a handler the schemas that it validates with. */
type Routes = Record<keyof typeof CALLS, Partial<Record<Call['method'], { schemas?: Schemas }>>>;

/** As input, an object allows more fields, which a later release's replies may have. */
function jsonSchema(schema: z.ZodType): z.core.JSONSchema.JSONSchema {
  const described = z.toJSONSchema(schema, {
    io: 'input',
    // The pattern of a date says no more than its format, at great length.
    override: ({ jsonSchema: each }) => each.format?.startsWith('date') && delete each.pattern,
  });
  return { ...described, $schema: undefined };
}

function json(schema: z.ZodType): object {
  return { 'application/json': { schema: jsonSchema(schema) } };
}

function parameters(place: 'query' | 'path', fields: z.ZodType | undefined): object[] {
  const { properties = {}, required = [] } = fields ? jsonSchema(fields) : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

function operation({ operationId, summary, reply, open }: Call, schemas: Schemas = {}): object {
  const content = Array.isArray(reply)
    ? Object.fromEntries(reply.map((type) => [type, {}]))
    : json(reply);
  return {
    operationId,
    summary,
    security: open && [],
    parameters: [...parameters('path', schemas.params), ...parameters('query', schemas.query)],
    requestBody: schemas.body && { required: true, content: json(schemas.body) },
    responses: {
      200: { description: 'Success', content },
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

export function openApiDocument(routes: Routes): object {
  const paths = Object.entries(routes).map(([path, route]) => {
    const call: Call = CALLS[path as keyof Routes];
    return [path, { [call.method.toLowerCase()]: operation(call, route[call.method]?.schemas) }];
  });
  return {
    openapi: '3.1.0',
    info: {
      title: 'Rerunway',
      version,
      description:
        'Dates are yyyy-MM-dd in the display zone. Credentials are needed only where sign-in is on.',
    },
    servers: [{ url: API_ROOT }],
    security: [{ token: [] }, { session: [] }],
    paths: Object.fromEntries(paths),
    components: {
      responses: { Error: { description: 'Any 4xx or 5xx', content: json(errorReply) } },
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer', description: 'RERUNWAY_API_TOKEN' },
        session: { type: 'apiKey', in: 'cookie', name: SESSION_COOKIE },
      },
    },
  };
}
