import type { reviewsChannels } from '../../core/api/reviews';
import { closeReview, listReviews, openReview, recordVersion } from '../../core/review/reviews';
import { diffSince } from '../../core/review/since';
import { AppWindow } from '../window/app-window';
import type { Call, Handlers } from './handler';

/** Wraps a write, so that every window reads the reviews again after it. Worktrees share their reviews. */
function announced<Input, Output>(write: (input: Input, call: Call) => Output | Promise<Output>) {
  return async (input: Input, call: Call) => {
    const output = await write(input, call);
    for (const window of AppWindow.all) window.send({ kind: 'changed', areas: ['reviews'] });
    return output;
  };
}

export const reviewsHandlers: Handlers<typeof reviewsChannels> = {
  'reviews.list': (_, { repository }) => listReviews(repository),
  'reviews.open': announced(({ target, base }, { repository }) => openReview(repository, target, base)),
  'reviews.close': announced(({ review }, { repository }) => closeReview(repository, review)),
  'reviews.seen': announced(({ review, ends, isReviewed }, { repository }) =>
    recordVersion(repository, review, ends, isReviewed),
  ),
  'reviews.since': ({ earlier, now }, { repository, signal }) => diffSince(repository, earlier, now, signal),
};
