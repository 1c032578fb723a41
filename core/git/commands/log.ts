import type { Commit } from '../../schemas/git';
import { readCachedConfig } from '../config/cached';
import { configValue, isOff } from '../formats/config-entry';
import { nameFields, parseRows, splitRecords, toInputLines } from '../formats/records';
import { withLibraryFallback } from '../library-fallback';
import { longestSubject } from '../read-results';
import type { Repository } from '../repository';
import { type GitOptions, readGit } from '../run';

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
    // The capital placeholders go through `.mailmap`, and the lower-case ones do not.
    `--format=${mapsNames ? format : format.replace(/%[ac][NE]/g, (field) => field.toLowerCase())}`,
  ];
}

export function toCommit({
  id,
  parents,
  subject,
  author,
  email,
  date,
}: Record<keyof typeof commitFields, string>): Commit {
  return {
    id,
    author,
    email,
    date,
    parents: parents.split(' ').filter(Boolean),
    subject: subject.slice(0, longestSubject),
  };
}

/** Runs `git log`. `selection` must hold only flags of our own and resolved ids, never a user's text. */
export async function listCommits(
  repository: Repository,
  selection: readonly string[],
  options: GitOptions = {},
): Promise<Commit[]> {
  const args = [...(await logArgs(repository, commitFields)), ...selection];
  // Without a closing `--`, a file named like a revision makes it ambiguous.
  const { stdout } = await readGit(repository, args, { ...options, paths: options.paths ?? [] });
  return parseRows(commitFields, stdout).map(toCommit);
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
  const { committer, committerDate, message, ...row } = nameFields(detailFields, splitRecords(stdout));
  return { ...toCommit(row), committer, committerDate, message: message.trimEnd() };
});
