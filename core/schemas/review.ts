import { z } from 'zod';
import { objectIdSchema } from './git';
import { messageSchema } from './message';
import { reviewTargetSchema } from './reading-plan';

/** The commits that a review's whole diff is between. For a branch, `from` is where it leaves its base. */
export const reviewEndsSchema = z.object({ from: objectIdSchema.nullable(), to: objectIdSchema });
export type ReviewEnds = z.infer<typeof reviewEndsSchema>;

/** A version of the reviewed change that the person has had on the screen. */
const versionSchema = reviewEndsSchema.extend({
  seenAt: z.number(),
  /** They marked a file as viewed or wrote a comment, and did not only look. */
  isReviewed: z.boolean(),
});
export type ReviewVersion = z.infer<typeof versionSchema>;

export const storedReviewSchema = z.object({
  /** As in `ResolvedReview`. */
  name: z.string(),
  title: z.string(),
  base: z.string().optional(),
  /** Opens it again. A branch has a `base` only if the person chose one. */
  target: reviewTargetSchema,
  isOpen: z.boolean(),
  openedAt: z.number(),
  /** Latest first, with each tip once. */
  versions: z.array(versionSchema),
  /** The names that the branch had before it was renamed. */
  formerNames: z.array(z.string()),
});
export type StoredReview = z.infer<typeof storedReviewSchema>;

export interface OpenReview extends StoredReview {
  /** Where the target points now, or `null` if it is gone. */
  tip: string | null;
  /** The tip is not the one that the person saw last. */
  hasMoved: boolean;
}

export interface ClosedReview extends StoredReview {
  openComments: number;
}

/** The versions that were seen before the one with this tip, latest first. */
export function versionsBefore(versions: readonly ReviewVersion[], tip: string): ReviewVersion[] {
  return versions.slice(versions.findIndex(({ to }) => to === tip) + 1);
}

/** The version that "Since my last review" starts from: the latest earlier one that was reviewed, or else seen. */
export function lastReviewed(versions: readonly ReviewVersion[], tip: string): ReviewVersion | undefined {
  const earlier = versionsBefore(versions, tip);
  return earlier.find(({ isReviewed }) => isReviewed) ?? earlier[0];
}

/** The two commits whose diff is what an author changed after an earlier tip. */
export interface SinceDiff {
  /** The earlier tip, or if the base has moved, a scratch commit of that tip's changes on the new base. */
  from: string;
  to: string;
  isRebased: boolean;
  /** The files in which the earlier tip conflicts with the new base. Their diff shows how that was resolved. */
  conflicts: string[];
}

export const sinceResultSchema = z.object({
  tip: z.string(),
  oldBase: z.string().nullable().describe('Where the earlier tip left the base'),
  newBase: z.string().nullable(),
  conflicts: z
    .array(z.string())
    .describe('Files in which the earlier tip conflicts with the new base; at most 500'),
  note: messageSchema.optional(),
});
export type SinceResult = z.infer<typeof sinceResultSchema>;
