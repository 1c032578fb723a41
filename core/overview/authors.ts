import { join } from 'node:path';
import { type AuthoredCommit, listAuthoredCommits, listCommitTimes } from '../git/commands/authorship';
import { readShallowCommits } from '../git/commands/shallow';
import type { Repository } from '../git/repository';
import { stampOf, statOf } from '../graph/index/stamps';
import { IndexStore } from '../graph/index/store';
import { commitsInPeriod, isSweeping, periodOf } from '../graph/survey/period';
import type { Module } from '../schemas/overview';

const limits = { commits: 3000, authors: 3 };

/** Reads the period's commits. They are stored, so that an overview after an edit need not ask Git again. */
async function readCommits(
  repository: Repository,
  tip: string,
  shallow: ReadonlySet<string>,
  signal?: AbortSignal,
) {
  const { root, commonDir } = repository;
  const [store, key] = [new IndexStore(repository), `authors ${root}`];
  const stamps = [join(root, '.mailmap'), join(commonDir, 'config')].map((file) =>
    stampOf(statOf(file), Date.now()),
  );
  const of = [tip, ...stamps, ...shallow].join();
  const stored = store.readJson<{ of: string; commits: AuthoredCommit[] }>(key);
  if (stored?.of === of) return stored.commits;
  const latest = await listCommitTimes(repository, tip, limits.commits, signal);
  const commits = await listAuthoredCommits(repository, tip, commitsInPeriod(latest).length, signal);
  if (!stamps.some(Number.isNaN)) store.writeJson(key, { of, commits });
  return commits;
}

/** Reads who changed which files in the usual period up to a commit. Bots and sweeping changes are left out. */
export async function readAuthorship(repository: Repository, tip: string, signal?: AbortSignal) {
  const shallow = await readShallowCommits(repository);
  const all = await readCommits(repository, tip, shallow, signal);
  // The oldest commit of a shallow clone seems to add every file.
  const known = all.filter(({ id }) => !shallow.has(id));
  return {
    period: periodOf(known),
    isCut: known.length < all.length,
    commits: known.filter(
      ({ author, paths }) => !/\[bot\]$/.test(author) && (known.length === 1 || !isSweeping(paths.length)),
    ),
  };
}

export function countByFile(commits: readonly AuthoredCommit[]): Map<string, number> {
  const byPath = Map.groupBy(
    commits.flatMap(({ paths }) => paths),
    (path) => path,
  );
  return new Map(Array.from(byPath, ([path, { length }]) => [path, length]));
}

/** Counts the commits that changed any of these files, and names those who made the most. */
export function authorsOf(
  paths: readonly string[],
  commits: readonly AuthoredCommit[],
): Pick<Module, 'commits' | 'authors'> {
  const own = new Set(paths);
  const touching = commits.filter((commit) => commit.paths.some((path) => own.has(path)));
  const authors = Array.from(
    Map.groupBy(touching, ({ author }) => author),
    ([name, made]) => ({ name, commits: made.length, lastCommit: made[0]?.id ?? '' }),
  );
  return {
    commits: touching.length,
    authors: authors.sort((one, other) => other.commits - one.commits).slice(0, limits.authors),
  };
}
