/*
 * A branch that was merged by squash or by rebase is no ancestor of the default branch, which has only a copy of its
 * changes. Fingerprints suggest which commit may hold that copy. They decide nothing: a branch counts as merged only if
 * that commit leaves each of its files exactly as the branch does, or if merging the branch into it changes nothing.
 */
import { hasCode } from '../../schemas/refusal';
import type { Repository } from '../repository';
import type { Ancestry } from './ancestry';
import { checkContainment } from './containment';
import { type Outcome, readOutcomes, readPatchHashes, type Span } from './fingerprints';
import { Remembered } from './remembered';

/** A branch with commits of its own, and its merge base with the default branch. */
export interface Fork {
  tip: string;
  base: string;
}

/** A commit of the default branch. The higher its place, the older it is. */
interface Landed {
  id: string;
  place: number;
  span: Span;
  outcome: Outcome;
}

/** All that a branch changes, or what its last commit does, with the later commits that touch the same files. */
interface Sought {
  tip: string;
  span: Span;
  outcome: Outcome;
  /** For each of its files, oldest first. */
  touching: Landed[][];
  isWhole: boolean;
}

export const mostCommitsSearched = 20_000;

const outcomes = new Remembered<Span, Outcome>();
const patchHashes = new Remembered<Span, string>();
const containments = new Remembered<Span, boolean>();

/** Nobody asked for this search, so a partial clone must not download anything for it. */
const env = { GIT_ALLOW_PROTOCOL: 'none' };

function leavesSameFiles({ outcome }: Sought, commit: Landed): boolean {
  return outcome.entries().every(([path, entry]) => commit.outcome.get(path) === entry);
}

/** The commits that touch every file of a change, oldest first. */
function touchingAll({ outcome, touching }: Sought): Landed[] {
  const fewest = touching.reduce((one, other) => (other.length < one.length ? other : one));
  return fewest.filter((commit) => outcome.keys().every((path) => commit.outcome.has(path)));
}

function newestOf(commits: readonly (Landed | undefined)[]): Landed[] {
  return commits
    .filter((commit) => commit !== undefined)
    .sort((one, other) => one.place - other.place)
    .slice(0, 1);
}

/** The commit by which as many files as ever did have become the same as the branch's. */
function whereFilesMatch({ outcome, touching }: Sought): Landed[] {
  return newestOf(
    [...outcome].map(([path, entry], index) =>
      touching[index]?.find((commit) => commit.outcome.get(path) === entry),
    ),
  );
}

function ownSpan(ancestry: Ancestry, id: string): Span | null {
  const [parent, another] = ancestry.parentsOf(id);
  return parent && !another ? `${id} ${parent}` : null;
}

/** Pairs each fork's changes with the commits that came after it. A change to a file that none touched is left out. */
async function listSought(
  repository: Repository,
  ancestry: Ancestry,
  forks: readonly Fork[],
  commits: readonly Omit<Landed, 'outcome'>[],
  signal?: AbortSignal,
): Promise<Sought[]> {
  const read = (spans: Span[]) =>
    outcomes.of(spans, (missing) => readOutcomes(repository, missing, { signal, env }));
  const spansOf = ({ tip, base }: Fork) => [
    ...new Set([`${tip} ${base}` as const, ownSpan(ancestry, tip) ?? (`${tip} ${base}` as const)]),
  ];
  const [ofCommits, ofForks] = [
    await read(commits.map(({ span }) => span)),
    await read(forks.flatMap(spansOf)),
  ];
  const byPath = new Map<string, Landed[]>();
  for (const commit of commits.toReversed()) {
    const landed = { ...commit, outcome: ofCommits.get(commit.span) ?? new Map() };
    for (const path of landed.outcome.keys()) if (!byPath.get(path)?.push(landed)) byPath.set(path, [landed]);
  }
  return forks.flatMap((fork) => {
    const basePlace = ancestry.places.get(fork.base) ?? Infinity;
    const changes = spansOf(fork).map((span, index) => {
      const outcome = ofForks.get(span) ?? new Map<string, string>();
      const touching = [...outcome.keys()].map((path) =>
        (byPath.get(path) ?? []).filter(({ place }) => place < basePlace),
      );
      return { tip: fork.tip, span, outcome, touching, isWhole: index === 0 };
    });
    const isPossible = ({ touching }: Sought) =>
      touching.length > 0 && touching.every(({ length }) => length);
    // A branch whose commits cancel out has nothing to find, yet deleting it would lose those commits.
    return changes[0] && isPossible(changes[0]) ? changes.filter(isPossible) : [];
  });
}

/**
 * Finds, for each fork's tip, a commit of the default branch that has all of its changes. `mainline` lists that
 * branch's commits, newest first. The search is not complete if it reached its limit, or Git could not read a file.
 */
export async function findCopies(
  repository: Repository,
  ancestry: Ancestry,
  forks: readonly Fork[],
  mainline: readonly string[],
  signal?: AbortSignal,
): Promise<{ copies: Map<string, string>; incomplete: 'limit' | 'unreadable' | null }> {
  const placeOf = (id: string) => ancestry.places.get(id) ?? Infinity;
  const oldestBase = forks.reduce((place, { base }) => Math.max(place, placeOf(base)), 0);
  const commits = mainline.flatMap((id) => {
    const span = placeOf(id) < oldestBase && ownSpan(ancestry, id);
    return span ? { id, span, place: placeOf(id) } : [];
  });
  const isCut = commits.splice(mostCommitsSearched).length > 0;
  const copies = new Map<string, string>();
  if (commits.length === 0) return { copies, incomplete: null };
  const options = { signal, env };

  try {
    const all = await listSought(repository, ancestry, forks, commits, signal);
    const unfound = () => all.filter(({ tip }) => !copies.has(tip));
    const tryCandidates = async (candidatesOf: (change: Sought) => Landed[]) => {
      const tries = unfound().flatMap((change) =>
        candidatesOf(change).map(({ id }) => ({ id, tip: change.tip, span: `${id} ${change.tip}` as const })),
      );
      const proved = await containments.of(
        tries.map(({ span }) => span),
        (missing) => checkContainment(repository, missing, options),
      );
      for (const { id, tip, span } of tries) if (proved.get(span) && !copies.has(tip)) copies.set(tip, id);
    };

    for (const change of all.filter(({ isWhole }) => isWhole)) {
      const same = touchingAll(change).find((commit) => leavesSameFiles(change, commit));
      if (same) copies.set(change.tip, same.id);
    }

    const withSamePaths = new Map(
      unfound().map((change) => [
        change,
        touchingAll(change).filter(({ outcome }) => outcome.size === change.outcome.size),
      ]),
    );
    const hashes = await patchHashes.of(
      [...withSamePaths].flatMap(([change, others]) =>
        others.length > 0 ? [change, ...others].map(({ span }) => span) : [],
      ),
      (missing) => readPatchHashes(repository, missing, options),
    );
    await tryCandidates((change) =>
      (withSamePaths.get(change) ?? [])
        .filter(({ span }) => hashes.get(span) === hashes.get(change.span))
        .slice(0, 3),
    );

    // The branch may have landed with more changes than its own, or in pieces.
    await tryCandidates((change) => (change.isWhole ? whereFilesMatch(change) : []));
    await tryCandidates((change) =>
      change.isWhole
        ? touchingAll(change)
            .filter(({ place }) => place < placeOf(change.tip))
            .slice(0, 2)
        : [],
    );
    await tryCandidates(({ isWhole, touching }) =>
      isWhole ? newestOf(touching.map((each) => each.at(-1))) : [],
    );
  } catch (error) {
    if (!hasCode(error, 'git_failed')) throw error;
    return { copies, incomplete: 'unreadable' };
  }
  return { copies, incomplete: isCut ? 'limit' : null };
}
