import type { Commit } from '../../schemas/git';
import { readCachedConfig } from '../config/cached';
import { configValue, isOff } from '../formats/config-entry';
import { nameFields, splitRecords, streamRecords, toInputLines } from '../formats/records';
import { withLibraryFallback } from '../library-fallback';
import { longestSubject } from '../read-results';
import type { Repository } from '../repository';
import { type GitOptions, readGit, streamGit } from '../run';

export const commitFields = {
  id: '%H',
  parents: '%P',
  subject: '%s',
  author: '%aN',
  email: '%aE',
  date: '%aI',
};
const detailFields = { ...commitFields, committer: '%cN', committerDate: '%cI', message: '%B' };

export async function logArgs(repository: Repository, fields: Record<string, string>): Promise<string[]> {
  const format = Object.values(fields).join('%x00');
  const mapsNames = !isOff(configValue(await readCachedConfig(repository), 'log.mailmap'));
  return [
    'log',
    '-z',
    '--no-color',
    '--no-notes',
    '--no-textconv',
    // A missing `diff.orderFile` would be fatal.
    '-O/dev/null',
    // The capital placeholders go through `.mailmap`, and the small ones do not.
    `--format=${mapsNames ? format : format.replace(/%[ac][NE]/g, (field) => field.toLowerCase())}`,
  ];
}

export function toCommit(values: readonly string[]): Commit {
  const { parents, subject, ...rest } = nameFields(commitFields, values);
  return { ...rest, parents: parents.split(' ').filter(Boolean), subject: subject.slice(0, longestSubject) };
}

/** Yields commits in batches as Git finds them. `selection` holds our own flags and resolved ids only. */
async function* streamCommits(
  repository: Repository,
  selection: readonly string[],
  options: GitOptions = {},
): AsyncGenerator<Commit[]> {
  const width = Object.keys(commitFields).length;
  const args = [...(await logArgs(repository, commitFields)), ...selection];
  let values: string[] = [];
  // Without a closing `--`, a file named like a revision makes it ambiguous.
  for await (const records of streamRecords(
    streamGit(repository, args, { ...options, paths: options.paths ?? [] }),
  )) {
    const commits: Commit[] = [];
    for (const record of records) {
      if (values.push(record) < width) continue;
      commits.push(toCommit(values));
      values = [];
    }
    yield commits;
  }
}

export async function listCommits(
  repository: Repository,
  selection: readonly string[],
  options?: GitOptions,
) {
  return (await Array.fromAsync(streamCommits(repository, selection, options))).flat();
}

/** These commits, in the order given. */
export const describeCommits = withLibraryFallback('describeCommits', async (repository, ids, signal) =>
  ids.length === 0
    ? []
    : listCommits(repository, ['--no-walk=unsorted', '--stdin'], { signal, input: toInputLines(ids) }),
);

export const readCommit = withLibraryFallback('readCommit', async (repository, id, signal) => {
  const { stdout } = await readGit(repository, [...(await logArgs(repository, detailFields)), '-1', id], {
    signal,
    paths: [],
  });
  const values = splitRecords(stdout);
  const { committer, committerDate, message } = nameFields(detailFields, values);
  return { ...toCommit(values), committer, committerDate, message: message.trimEnd() };
});
