import { findObjectIds } from '../git/commands/cat-file';
import { findCommit } from '../git/commands/rev-parse';
import type { Repository } from '../git/repository';
import {
  type OpenReview,
  type ReviewEnds,
  type ReviewTarget,
  reviewName,
  type StoredReview,
} from '../schemas/review';
import { findNewName } from './renamed-branch';
import { moveReviewFolder, readReview, readReviews, writeReview } from './store';
import { moveViewedMarks } from './viewed';

const keptVersions = 20;

/** The revisions that may name a target's tip, best first. Git itself would prefer a tag to a branch. */
function revisionsOf(target: ReviewTarget): string[] {
  if (target.kind === 'branch')
    return [`refs/heads/${target.name}`, `refs/remotes/${target.name}`, target.name];
  return [target.kind === 'commit' ? target.id : target.to];
}

async function findTips(
  repository: Repository,
  reviews: readonly StoredReview[],
): Promise<(string | null)[]> {
  const wanted = reviews.map(({ target }) => revisionsOf(target));
  const names = wanted.flat().filter((name) => !/[\r\n]/.test(name));
  const ids = repository.withoutGit
    ? await Promise.all(names.map((name) => findCommit(repository, name)))
    : await findObjectIds(
        repository,
        names.map((name) => `${name}^{commit}`),
      );
  const idOf = new Map(names.map((name, index) => [name, ids[index]]));
  return wanted.map((revisions) => revisions.map((name) => idOf.get(name)).find(Boolean) ?? null);
}

/** Gives a review, with its marks and comments, to another branch, unless that one has its own. */
function moveReview(repository: Repository, name: string, newName: string): StoredReview | null {
  const review = readReview(repository, name);
  if (!review || !moveReviewFolder(repository, name, newName)) return null;
  const target = { kind: 'branch', name: newName } as const;
  const moved = { ...review, target, formerNames: [...review.formerNames, name] };
  writeReview(repository, moved);
  moveViewedMarks(repository, name, newName);
  return moved;
}

async function followRename(repository: Repository, review: StoredReview): Promise<StoredReview> {
  const { target, versions } = review;
  if (target.kind !== 'branch' || repository.withoutGit) return review;
  const newName = await findNewName(repository, target.name, versions[0]?.to);
  return (newName && moveReview(repository, target.name, newName)) || review;
}

/** The open reviews, the latest first. A review follows its branch to a new name. */
export async function listReviews(repository: Repository): Promise<OpenReview[]> {
  const stored = readReviews(repository).filter(({ isOpen }) => isOpen);
  const before = await findTips(repository, stored);
  const reviews: StoredReview[] = [];
  for (const [index, review] of stored.entries())
    reviews.push(before[index] ? review : await followRename(repository, review));
  const tips = before.includes(null) ? await findTips(repository, reviews) : before;
  return reviews
    .map((review, index) => {
      const [tip = null, seen] = [tips[index], review.versions[0]?.to];
      return { ...review, name: reviewName(review.target), tip, hasMoved: !!tip && !!seen && tip !== seen };
    })
    .sort((one, other) => other.openedAt - one.openedAt);
}

/** Adds a review to the list. With no `base`, it keeps the one that was chosen before. */
export function openReview(repository: Repository, target: ReviewTarget, base?: string | null): void {
  const kept = readReview(repository, reviewName(target));
  writeReview(repository, {
    versions: [],
    formerNames: [],
    ...kept,
    target,
    base: base === undefined ? (kept?.base ?? null) : base,
    isOpen: true,
    openedAt: kept?.isOpen ? kept.openedAt : Date.now(),
  });
}

/** Takes a review off the list. Its marks and comments are there when it is opened again. */
export function closeReview(repository: Repository, name: string): void {
  const review = readReview(repository, name);
  if (review) writeReview(repository, { ...review, isOpen: false });
}

/** Records that the person has this version on the screen, or has worked on it. */
export function recordVersion(
  repository: Repository,
  name: string,
  ends: ReviewEnds,
  isReviewed: boolean,
): void {
  const review = readReview(repository, name);
  if (!review) return;
  const known = review.versions.find(({ to }) => to === ends.to);
  const version = { ...ends, seenAt: Date.now(), isReviewed: isReviewed || !!known?.isReviewed };
  const others = review.versions.filter((other) => other !== known);
  const lastReviewed = others.find((other) => other.isReviewed);
  const kept = others.filter((other, index) => index < keptVersions || other === lastReviewed);
  writeReview(repository, { ...review, versions: [version, ...kept] });
}
