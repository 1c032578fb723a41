import { type Commit, type CommitDetails, objectIdSchema } from '../schemas/git';
import {
  type FileSize,
  localTargetSchema,
  type ReadingPlan,
  type ResolvedReview,
} from '../schemas/reading-plan';
import { reviewEndsSchema } from '../schemas/review';
import { channel } from './channel';
import type { FilesRead } from './graph';

export const readingChannels = {
  'reading.resolve': channel('read', localTargetSchema, ['refs']).returns<ResolvedReview>(),
  'reading.sizes': channel('read', reviewEndsSchema).returns<FileSize[]>(),
  'reading.plan': channel('read', reviewEndsSchema).returns<ReadingPlan, FilesRead>(),
  'reading.commit': channel('read', objectIdSchema).returns<CommitDetails>(),
  /** Oldest first. Of a very long range, only the newest are listed. */
  'reading.commits': channel('read', reviewEndsSchema).returns<{ commits: Commit[]; isCut: boolean }>(),
};
