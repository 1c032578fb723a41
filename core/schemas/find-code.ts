import { z } from 'zod';
import { roleSchema } from './graph';
import { messageSchema } from './message';
import { nextSkipSchema } from './reading';

export const longestQuestion = 2000;

const foundCodeSchema = z.object({
  path: z.string(),
  startLine: z.number(),
  endLine: z.number(),
  line: z.number().describe('The line among them that matches best'),
  symbol: z.string().nullable().describe('The function or type that the lines are in'),
  role: roleSchema,
  snippet: z.string().describe('The lines from startLine to endLine; an overlong one is cut'),
  citation: z.string(),
});
export type FoundCode = z.infer<typeof foundCodeSchema>;

export const findCodeResultSchema = z.object({
  results: z.array(foundCodeSchema).describe('Best first'),
  nextSkip: nextSkipSchema,
  note: messageSchema.optional().describe('What was not searched'),
});
export type FindCodeResult = z.infer<typeof findCodeResultSchema>;
