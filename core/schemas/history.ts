import { z } from 'zod';
import { type Commit, objectIdSchema } from './git';
import type { Encoding } from './reading';

const text = z.string().regex(/^[^\0]+$/);

/** What a commit must match: all that is given. Text is literal, and only `code` and `path` mind its case. */
export const commitFilterSchema = z.object({
  /** Each is in the message or the author's name, or begins the id. */
  words: z.array(text).optional(),
  message: text.optional(),
  /** In the name or the address. */
  author: text.optional(),
  /** The beginning of the id. */
  id: text.optional(),
  /** A file, which is followed across renames, or a folder. */
  path: text.optional(),
  /** In the path of a changed file. Not used together with `path`. */
  pathContains: text.optional(),
  /** Written at or after, and before, these times in milliseconds. */
  after: z.number().optional(),
  before: z.number().optional(),
  /** In a line that the commit added or removed. */
  code: text.optional(),
});
export type CommitFilter = z.infer<typeof commitFilterSchema>;

export interface FoundCommit extends Commit {
  /** In a search by path or code: the first file that matched, by the name it had then. */
  path?: string;
}

/** What one commit did to a function or type. */
export const symbolEventSchema = z.object({
  change: z
    .enum([
      'added',
      'signature',
      'body',
      'renamed',
      'moved',
      'copied',
      'formatting',
      'comments',
      'follows_rename',
      'merged',
      'unknown',
    ])
    .describe('merged: both sides of a merge had changed it. unknown: what came before could not be read'),
  edited: z.boolean().optional().describe('For one that is moved or renamed: whether its code changed too'),
  symbol: z.string().describe('Its name in that commit'),
  path: z.string(),
  line: z.number(),
  citation: z.string().optional(),
  before: z.object({ symbol: z.string(), path: z.string(), line: z.number() }).optional(),
});
export type SymbolEvent = z.infer<typeof symbolEventSchema>;

/** A commit that `git blame` names for some lines, though it did not write them. */
export const passedCommitSchema = z.object({
  commit: z.string(),
  change: z.enum(['moved', 'renamed', 'formatting']).describe('moved includes copied'),
  from: z.string().describe('The file that had the lines before'),
});
export type PassedCommit = z.infer<typeof passedCommitSchema>;

type BlamedCommit = Omit<Commit, 'parents'> & {
  /** A shallow clone ends at this commit, so its lines may be older and by someone else. */
  historyCut?: true;
};

/** Lines in a row that one commit was the last to change. */
export interface BlameRange {
  startLine: number;
  lineCount: number;
  /** `null` for lines that are not committed yet. */
  commit: string | null;
  /** The file's name in that commit, and where the lines began in it. */
  path: string;
  originalLine: number;
  /** The file just before that commit; `null` if it began there, or the history is cut off there. */
  previous: { commit: string; path: string } | null;
}

export interface Blame {
  /** In the order of the file. */
  ranges: BlameRange[];
  commits: Record<string, BlamedCommit>;
}

/** A line, numbered as in the commit that changed it. */
export const changedLineSchema = z.object({
  commit: objectIdSchema.nullable(),
  path: text,
  line: z.int().positive(),
  previous: z.object({ commit: objectIdSchema, path: text }),
});
export type ChangedLine = z.infer<typeof changedLineSchema>;

export interface TreeFile {
  path: string;
  type: 'file' | 'directory' | 'symlink' | 'submodule';
  id: string;
}

export type FileContent =
  | { kind: 'text'; text: string; encoding: Encoding; unsure: boolean }
  | { kind: 'image'; bytes: Uint8Array }
  | { kind: 'binary'; size: number }
  | { kind: 'too_large'; size: number; canShow: boolean }
  | { kind: 'missing' | 'unavailable' };

export interface FirstPage {
  /** Changes whenever the history does. */
  version: string;
  /** Children come before their parents. */
  commits: Commit[];
  isWhole: boolean;
  /** `null` before the first commit. */
  head: string | null;
  /** `null` when HEAD is detached. */
  branchRef: string | null;
  isShallow: boolean;
}

/** The two commits of a comparison. */
export interface ComparedCommits {
  from: string;
  to: string;
}

/** Chromium cannot scroll a list that is much longer. */
export const mostRows = 1_000_000;

/** The copy of a rewritten commit or, if it was dropped or folded away, the nearest commit below it. */
export interface Successor {
  id: string;
  isCopy: boolean;
}
