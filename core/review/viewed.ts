import { join } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../git/repository';
import { type ViewedMark, viewedMarkSchema, withMark } from '../schemas/diff';
import { repositoryFolder } from '../settings/home';
import { storedFile } from '../settings/stored-file';

const keptReviews = 50;
const format = {
  version: 1,
  schema: z.object({ reviews: z.array(z.object({ name: z.string(), marks: z.array(viewedMarkSchema) })) }),
  initial: { reviews: [] },
};

function viewedFile(repository: Repository) {
  return storedFile(join(repositoryFolder(repository), 'viewed.json'), format);
}

/** The files of a review that the user has marked as viewed, each with its version at that time. */
export function readViewed(repository: Repository, review: string): ViewedMark[] {
  const { reviews } = viewedFile(repository).read();
  return reviews.find(({ name }) => name === review)?.marks ?? [];
}

export function markViewed(repository: Repository, review: string, mark: ViewedMark, viewed: boolean) {
  const marks = withMark(readViewed(repository, review), mark, viewed);
  viewedFile(repository).update(({ reviews }) => ({
    reviews: [{ name: review, marks }, ...reviews.filter(({ name }) => name !== review)].slice(
      0,
      keptReviews,
    ),
  }));
}

export function moveViewedMarks(repository: Repository, review: string, newName: string): void {
  if (readViewed(repository, review).length === 0) return;
  viewedFile(repository).update(({ reviews }) => ({
    reviews: reviews
      .filter(({ name }) => name !== newName)
      .map((kept) => (kept.name === review ? { ...kept, name: newName } : kept)),
  }));
}
