import { z } from 'zod';
import { diffSubjectSchema } from './diff';

export const diffSearchSchema = z.object({
  subject: diffSubjectSchema,
  text: z.string().min(1).max(1000),
  matchCase: z.boolean(),
  ignoreWhitespace: z.boolean(),
});
export type DiffSearch = z.infer<typeof diffSearchSchema>;

/** `line` counts on the old side for a removed line, and otherwise on the new. `column` counts from 0. */
export interface DiffMatch {
  line: number;
  isOld: boolean;
  column: number;
}

export interface DiffMatches {
  /** The matches of each file, from top to bottom. */
  files: { section: string | null; path: string; matches: DiffMatch[] }[];
  /** The search stopped at its limit of matches. */
  isCut: boolean;
  /** The files that are too large to search. */
  notSearched: string[];
}

/** Finds the text as it is written. */
export function patternOf({ text, matchCase }: Pick<DiffSearch, 'text' | 'matchCase'>): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), matchCase ? 'gu' : 'giu');
}
