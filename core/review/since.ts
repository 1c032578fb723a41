import { buildTrees } from '../git/commands/build-trees';
import { readTreeEntries, type TreeEntry } from '../git/commands/diff-tree';
import { findCommit } from '../git/commands/rev-parse';
import type { MergedTree } from '../git/merging/merge-tree';
import { ScratchCommits } from '../git/merging/scratch-commits';
import type { Repository } from '../git/repository';
import { shortId } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { ReviewEnds, SinceDiff } from '../schemas/review';
import { replayAcrossRenames } from './across-renames';
import { resolveVersions } from './earlier-base';
import { fixedAuthor, replay } from './replay';
import { readReview } from './store';

/** Where a file and a folder collide, Git moves the file to `<path>~<side>`. */
function ownPath(path: string): string {
  return path.replace(/~(?:new_base|earlier_version)$/, '');
}

/** Refuses if Git no longer has a version that was reviewed. */
async function requireVersion(repository: Repository, { from, to }: ReviewEnds, signal?: AbortSignal) {
  for (const id of from ? [to, from] : [to]) {
    if (await findCommit(repository, id, signal)) continue;
    throw new Refusal(
      'not_found',
      msg`Git no longer has ${shortId(id)}, which you reviewed. No branch led to it, so git gc removed it.`,
      msg`Review the whole change, or get that commit back with "git fetch REMOTE ${id}".`,
    );
  }
}

/**
 * Some conflicts leave no markers, such as one in a binary file or between an edit and a deletion. Git then keeps one
 * side, and if the author kept the same one, their choice would not be in the diff. This puts the other side there.
 */
async function exposeChoices(repository: Repository, merged: MergedTree, tip: string, signal?: AbortSignal) {
  const paths = [...merged.conflicts.keys()].flatMap((path) => [path, ownPath(path)]);
  const [replayed, resolved] = await Promise.all([
    readTreeEntries(repository, merged.tree, paths, signal),
    readTreeEntries(repository, tip, paths, signal),
  ]);
  const entries = new Map<string, TreeEntry | null>();
  for (const [path, stages] of merged.conflicts) {
    if (ownPath(path) !== path) {
      // Under its made-up name, the read policy would not know the file.
      entries.set(path, null);
      if (!resolved.has(ownPath(path))) entries.set(ownPath(path), replayed.get(path) ?? null);
      continue;
    }
    const chosen = resolved.get(path) ?? null;
    if ((replayed.get(path) ?? null) !== chosen) continue;
    const sides = ['2', '3'].map(
      (stage) => stages.find((line) => line.endsWith(stage))?.slice(0, -2) ?? null,
    );
    const other = sides.find((side) => side !== chosen);
    if (other !== undefined) entries.set(path, other);
  }
  if (entries.size === 0) return merged.tree;
  const [tree = merged.tree] = await buildTrees(repository, merged.tree, [{ entries }], signal);
  return tree;
}

/**
 * Finds what an author changed between two versions of a branch. The earlier version is replayed on the later one's
 * base, so the diff from there has nothing of the base's. Where the replay conflicts, it keeps Git's markers, so the
 * diff shows both sides and what the author made of them. It adds objects, and touches no ref, index or file.
 */
export async function diffSince(
  repository: Repository,
  earlier: ReviewEnds,
  now: ReviewEnds,
  signal?: AbortSignal,
): Promise<SinceDiff> {
  await requireVersion(repository, earlier, signal);
  if (earlier.from === now.from || earlier.to === now.to)
    return { from: earlier.to, to: now.to, isRebased: false, conflicts: [] };
  const atOnce = await replay(repository, earlier, now.from, signal);
  const merged = await replayAcrossRenames(repository, atOnce, earlier, now, signal);
  const scratch = new ScratchCommits(repository);
  const from = scratch.add({
    tree: merged.clean ? merged.tree : await exposeChoices(repository, merged, now.to, signal),
    // With both parents, blame and the read policy see where every file came from.
    parents: [...new Set([earlier.to, now.from ?? earlier.to])],
    ...fixedAuthor,
    message: `${shortId(earlier.to)} on its new base`,
  });
  await scratch.write(signal);
  return { from, to: now.to, isRebased: true, conflicts: [...new Set(merged.conflicts.keys().map(ownPath))] };
}

/** As `diffSince`, from one of a review's versions, whose base was recorded when it was seen. */
export async function diffSinceVersion(
  repository: Repository,
  review: string,
  since: string,
  now: ReviewEnds,
  signal?: AbortSignal,
): Promise<SinceDiff> {
  const seen = readReview(repository, review)?.versions.find(({ to }) => to === since);
  if (seen || !now.from) return diffSince(repository, seen ?? { from: null, to: since }, now, signal);
  const { earlier } = await resolveVersions(repository, { from: now.from, to: now.to, since }, signal);
  return diffSince(repository, earlier, now, signal);
}
