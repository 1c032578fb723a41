import { join } from 'node:path';
import { z } from 'zod';
import { listChangedFiles } from '../git/commands/diff';
import { findCommit } from '../git/commands/rev-parse';
import type { Repository } from '../git/repository';
import { changeFingerprint, type ViewedMark, viewedMarkSchema, withMark } from '../schemas/diff';
import { baseName } from '../schemas/paths';
import type { ResolvedReview } from '../schemas/reading-plan';
import { repositoryFolder } from '../settings/home';
import { storedFile, unlessUnusable } from '../settings/stored-file';
import { areSameChanges, type FileChange } from './same-change';

const keptReviews = 200;
/** Beyond this many pairs, a mark is tried only on files that kept their name. */
const mostRenamePairs = 400;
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

export function markViewed(repository: Repository, review: string, mark: ViewedMark, viewed: boolean): void {
  writeViewed(repository, review, withMark(readViewed(repository, review), mark, viewed));
}

function writeViewed(repository: Repository, review: string, marks: ViewedMark[]): void {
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

function changeOf({ fingerprint }: ViewedMark): FileChange {
  const [oldMode, oldId, newMode, newId] = fingerprint.split(' ');
  return { oldMode: oldMode || null, oldId: oldId || null, newMode: newMode || null, newId: newId || null };
}

/**
 * Moves each mark to the file's present version, if the author's own change to it is the same as when it was marked.
 * The base may have edited or renamed the file meanwhile.
 */
export async function carryViewedMarks(
  repository: Repository,
  { name, from, to }: ResolvedReview,
  signal?: AbortSignal,
): Promise<void> {
  const marks = new Map(unlessUnusable(() => readViewed(repository, name))?.map((mark) => [mark.path, mark]));
  if (marks.size === 0 || repository.withoutGit || !(await findCommit(repository, to, signal))) return;
  const files = await listChangedFiles(
    repository,
    { kind: 'commits', from, to },
    { signal, asConfigured: true },
  );
  const paths = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
  const strays = [...marks.values()].filter(({ path }) => !paths.has(path));
  // If the author had renamed the file, it would not be listed as modified.
  const unmarked = new Set(files.filter(({ path, status }) => status === 'modified' && !marks.has(path)));
  const straysByName = Map.groupBy(strays, ({ path }) => baseName(path));
  const triesAll = strays.length * unmarked.size <= mostRenamePairs;
  const pairs = files.flatMap((later) => {
    const own = marks.get(later.path);
    const renamed = !unmarked.has(later)
      ? []
      : triesAll
        ? strays
        : (straysByName.get(baseName(later.path)) ?? []);
    const tried = own ? (own.fingerprint === changeFingerprint(later) ? [] : [own]) : renamed;
    return tried.map((mark) => ({ mark, earlier: changeOf(mark), later }));
  });
  const isSame = await areSameChanges(repository, pairs, signal);
  const carried = pairs.filter((_, index) => isSame[index]);
  if (carried.length === 0) return;
  const moves = new Map(carried.map(({ mark, later }) => [`${mark.fingerprint} ${mark.path}`, later]));
  unlessUnusable(() => {
    const moved = readViewed(repository, name).map((mark) => {
      const file = moves.get(`${mark.fingerprint} ${mark.path}`);
      return file ? { path: file.path, fingerprint: changeFingerprint(file) } : mark;
    });
    writeViewed(repository, name, moved);
  });
}
