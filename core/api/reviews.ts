import { z } from 'zod';
import {
  type CommentPlace,
  commentedLinesSchema,
  commentIdSchema,
  commentTextSchema,
  type ReviewComment,
  type ReviewComments,
} from '../schemas/comments';
import { type ViewedMark, viewedMarkSchema } from '../schemas/diff';
import { objectIdSchema } from '../schemas/git';
import { type ResolvedReview, reviewTargetSchema } from '../schemas/reading-plan';
import {
  type ClosedReview,
  type OpenReview,
  type ReviewEnds,
  reviewEndsSchema,
  type SinceDiff,
} from '../schemas/review';
import { channel } from './channel';

/** The `name` of a `ResolvedReview`. */
const review = z.string().min(1);
const comment = z.object({ review, id: commentIdSchema });

export const reviewsChannels = {
  'reviews.list': channel('read', z.void(), ['refs', 'reviews']).returns<OpenReview[]>(),
  /** The closed reviews that have unresolved comments. */
  'reviews.closed': channel('read', z.void(), ['reviews']).returns<ClosedReview[]>(),
  /** Resolves a target and adds it to the list. A branch with no `base` keeps the one that was chosen before. */
  'reviews.open': channel('app', reviewTargetSchema).returns<ResolvedReview>(),
  'reviews.close': channel('app', z.object({ review })).returns(),
  'reviews.markReviewed': channel('app', z.object({ review, tip: objectIdSchema })).returns(),
  /** `since` is the tip of one of the review's versions. */
  'reviews.since': channel(
    'read',
    z.object({ review, since: objectIdSchema, now: reviewEndsSchema }),
  ).returns<SinceDiff>(),
  'reviews.viewed': channel('read', z.object({ review }), ['reviews']).returns<ViewedMark[]>(),
  'reviews.markViewed': channel(
    'app',
    z.object({ review, tip: objectIdSchema.optional(), mark: viewedMarkSchema, viewed: z.boolean() }),
  ).returns(),
  'comments.list': channel('read', z.object({ review }), ['reviews']).returns<ReviewComments>(),
  'comments.places': channel(
    'read',
    z.object({ review, ids: z.array(commentIdSchema), ends: reviewEndsSchema }),
  ).returns<{ ends: ReviewEnds; places: Record<string, CommentPlace | null> }>(),
  'comments.start': channel(
    'app',
    z.object({ review, lines: commentedLinesSchema, suggests: z.boolean() }),
  ).returns<ReviewComment>(),
  'comments.type': channel('app', comment.extend({ typing: commentTextSchema.nullable() })).returns(),
  'comments.save': channel(
    'app',
    comment.extend({
      text: commentTextSchema,
      tip: objectIdSchema,
      citations: z.record(z.string(), z.string()).optional(),
    }),
  ).returns(),
  'comments.apply': channel('write', comment).returns(),
  'comments.resolve': channel('app', comment.extend({ isResolved: z.boolean() })).returns(),
  /** With `isDeleted` off, it brings a deleted comment back. */
  'comments.delete': channel('app', comment.extend({ isDeleted: z.boolean() })).returns(),
};
