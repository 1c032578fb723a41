import { findCommit } from '../git/commands/rev-parse';
import {
  findBlobsAt,
  listDifferingPaths,
  listReplacedBlobs,
  listSavedVersions,
  type SavedVersion,
  withoutCommitsOnBranches,
} from '../git/commands/saved-versions';
import { cacheUntilChanged } from '../git/files/cache-until-changed';
import type { Repository } from '../git/repository';
import type { RetainedRule } from '../schemas/rules';
import { ignoreFileName, rulesInBlobs } from './rule-files';

/** A `.gitignore` can be in any folder, so finding one compares whole trees. */
const versionsSearchedForIgnoreFiles = 30;
/** A branch of built pages may ignore everything, which says nothing about any one file. */
const ignoresAll = /^\/?\*+(?:\.\*|\/\*?)?$/;

/**
 * The rules that a file has in other branches, stashes or abandoned commits, but not at `HEAD`. A rule that a
 * commit in `HEAD`'s own history deleted since the two diverged was removed on purpose, and is left out.
 */
async function findInFile(
  repository: Repository,
  head: string | null,
  all: readonly SavedVersion[],
  file: string,
) {
  const commits = [head ?? repository.emptyTree, ...all.map(({ files }) => files)];
  const [own, ...blobs] = await findBlobsAt(repository, commits, file);
  const differing = blobs.filter((id): id is string => id !== undefined && id !== own);
  if (differing.length === 0) return [];
  const rulesOf = await rulesInBlobs(repository, file, own ? [own, ...differing] : differing);
  const here = new Set(rulesOf.get(own));
  const lacking = new Map(
    all.map((version, index) => [
      version,
      rulesOf.get(blobs[index])?.filter((rule) => !here.has(rule)) ?? [],
    ]),
  );
  const versionsWithRules = await withoutCommitsOnBranches(
    repository,
    all.filter((version) => lacking.get(version)?.length),
  );
  const candidates = versionsWithRules.flatMap(
    (version) => lacking.get(version)?.map((rule) => ({ version, rule })) ?? [],
  );

  const removedSince = new Map<string, Set<string>>();
  const retained: RetainedRule[] = [];
  for (const [rule, holders] of Map.groupBy(candidates, (candidate) => candidate.rule)) {
    const others = holders.map(({ version }) => version.commit);
    if (head && !removedSince.has(others.join())) {
      const replaced = await listReplacedBlobs(repository, head, others, file);
      const versions = await rulesInBlobs(repository, file, replaced);
      removedSince.set(others.join(), new Set([...versions.values()].flat()));
    }
    if (removedSince.get(others.join())?.has(rule) || ignoresAll.test(rule)) continue;
    retained.push(...holders.map(({ version: { kind, name } }) => ({ file, rule, kind, name })));
  }
  return retained;
}

/** Finds the rules that a switch, a reset or a stash has taken out of the files with this name. */
export const findRulesInOtherVersions = cacheUntilChanged(
  async ([repository, name]: [Repository, string], watch): Promise<RetainedRule[]> => {
    if (repository.withoutGit) return [];
    const [all, head] = await Promise.all([
      listSavedVersions(repository, watch),
      findCommit(repository, 'HEAD'),
    ]);
    const others = all.filter(({ commit }) => commit !== head);
    if (others.length === 0) return [];
    if (name !== ignoreFileName) return findInFile(repository, head, others, name);
    const byKind = Map.groupBy(others, ({ kind }) => kind);
    const searched = [...byKind.values()].flatMap((some) => some.slice(0, versionsSearchedForIgnoreFiles));
    const commits = searched.map(({ files }) => files);
    const retained: RetainedRule[] = [];
    for (const file of head ? await listDifferingPaths(repository, head, commits, name) : [name])
      retained.push(...(await findInFile(repository, head, searched, file)));
    return retained;
  },
);
