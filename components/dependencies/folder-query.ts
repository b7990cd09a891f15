import { z } from 'zod';
import {
  DATA_SOURCE_TYPES,
  DEFAULT_TYPE,
} from '@/lib/sources/dolphinscheduler/definitions/data-source-types';
import { dependenciesQuery } from './query';

const { q, page, workflow: text } = dependenciesQuery.shape;

export const folderQuery = z.object({
  type: z.enum(DATA_SOURCE_TYPES).catch(DEFAULT_TYPE),
  database: z
    .string()
    .trim()
    .regex(/^[\p{L}\p{N}_.-]{1,200}$/u)
    .optional()
    .catch(undefined),
  q,
  /** The id of the task that the graph is drawn around. */
  task: text,
  page,
  errorPage: page,
  doubtPage: page,
  notePage: page,
});

export type FolderQuery = z.infer<typeof folderQuery>;
