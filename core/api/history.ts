import { z } from 'zod';
import type { FirstTag, HandResolution, Signature } from '../schemas/commit-facts';
import { type Commit, objectIdSchema } from '../schemas/git';
import {
  type Blame,
  type ComparedCommits,
  changedLineSchema,
  commitFilterSchema,
  type FileContent,
  type FirstPage,
  type FoundCommit,
  type Successor,
  type SymbolEvent,
} from '../schemas/history';
import type { Message } from '../schemas/message';
import { channel } from './channel';

export type Match = Pick<FoundCommit, 'id' | 'path'> & { event?: SymbolEvent };

/** A function or type in the file that a filter's `path` names. */
const symbolSchema = z.object({ name: z.string(), line: z.int() });
export type SearchedSymbol = z.infer<typeof symbolSchema>;

/** `null` for every branch and tag. */
const rev = z.string().nullable();

/** Without `rev`, the working tree's. */
const fileSchema = z.object({ path: z.string().min(1), rev: objectIdSchema.optional() });

export const historyChannels = {
  'history.firstPage': channel('read', z.object({ rev }), ['refs']).returns<FirstPage>(),
  'history.ancestry': channel('read', z.object({ rev })).returns<void, string>(),
  'history.describe': channel('read', z.array(objectIdSchema).min(1)).returns<Commit[]>(),
  'history.successors': channel('read', z.object({ before: objectIdSchema, after: objectIdSchema })).returns<
    Record<string, Successor>
  >(),
  'history.search': channel(
    'read',
    z.object({ rev, filter: commitFilterSchema, symbol: symbolSchema.nullish() }),
  ).returns<{ unreadable: string[]; notes: Message[] }, Match[]>(),
  'history.compare': channel(
    'read',
    z.object({ from: z.string(), to: z.string(), sinceMergeBase: z.boolean() }),
  ).returns<ComparedCommits>(),
  'history.review': channel('read', z.object({ branch: z.string() })).returns<
    ComparedCommits & { base: string }
  >(),
  'history.signature': channel('read', objectIdSchema, ['config']).returns<Signature | null>(),
  'history.firstTag': channel('read', objectIdSchema).returns<FirstTag>(),
  'history.brought': channel('read', objectIdSchema).returns<string[]>(),
  'history.resolvedByHand': channel('read', objectIdSchema).returns<HandResolution[]>(),
  'history.file': channel('read', fileSchema.extend({ evenIfLarge: z.boolean() }), [
    'files',
  ]).returns<FileContent>(),
  'history.blame': channel('read', fileSchema, ['files', 'refs']).returns<Blame>(),
  'history.lineBefore': channel('read', changedLineSchema).returns<number>(),
};
