import { z } from 'zod';
import { type OpenReview, reviewEndsSchema, reviewTargetSchema, type SinceDiff } from '../schemas/review';
import { channel } from './channel';

/** As `reviewName` gives it. */
const review = z.string().min(1);

export const reviewsChannels = {
  'reviews.list': channel('read', z.void(), ['refs', 'reviews']).returns<OpenReview[]>(),
  /** Adds a review to the list. With no `base`, it keeps the one that was chosen before. */
  'reviews.open': channel(
    'app',
    z.object({ target: reviewTargetSchema, base: z.string().min(1).nullable().optional() }),
  ).returns(),
  'reviews.close': channel('app', z.object({ review })).returns(),
  /** Records the version that is on the screen. */
  'reviews.seen': channel(
    'app',
    z.object({ review, ends: reviewEndsSchema, isReviewed: z.boolean() }),
  ).returns(),
  'reviews.since': channel(
    'read',
    z.object({ earlier: reviewEndsSchema, now: reviewEndsSchema }),
  ).returns<SinceDiff>(),
};
