import { z } from 'zod';
import { type Commit, objectIdSchema } from '../schemas/git';
import {
  type Blame,
  changedLineSchema,
  commitFilterSchema,
  type Ends,
  type FileContent,
  type FirstPage,
  type FoundCommit,
  type TreeFile,
} from '../schemas/history';
import { channel } from './channel';

export type Match = Pick<FoundCommit, 'id' | 'path'>;

/** `null` for every branch and tag. */
const rev = z.string().nullable();

/** Without `rev`, the working tree's. */
const fileSchema = z.object({ path: z.string().min(1), rev: objectIdSchema.optional() });

export const historyChannels = {
  'history.firstPage': channel(z.object({ rev }), ['refs']).returns<FirstPage>(),
  'history.ancestry': channel(z.object({ rev })).returns<void, string>(),
  'history.describe': channel(z.array(objectIdSchema).min(1)).returns<Commit[]>(),
  'history.search': channel(z.object({ rev, filter: commitFilterSchema })).returns<
    { unreadable: string[] },
    Match[]
  >(),
  'history.compare': channel(
    z.object({ from: z.string(), to: z.string(), sinceMergeBase: z.boolean() }),
  ).returns<Ends>(),
  'history.review': channel(z.object({ branch: z.string() })).returns<Ends & { base: string }>(),
  'history.tree': channel(z.object({ commit: objectIdSchema })).returns<TreeFile[]>(),
  'history.file': channel(fileSchema.extend({ evenIfLarge: z.boolean() }), ['files']).returns<FileContent>(),
  'history.blame': channel(fileSchema, ['files', 'refs']).returns<Blame>(),
  'history.lineBefore': channel(changedLineSchema).returns<number>(),
};
