import { join } from 'node:path';
import type { Commit } from '../../schemas/git';
import { readCachedConfig } from '../config/cached';
import { configValue, isOff } from '../formats/config-entry';
import { nameFields, parseRows, splitRecords, toInputLines } from '../formats/records';
import { withLibraryFallback } from '../library-fallback';
import { longestSubject } from '../read-results';
import type { Repository } from '../repository';
import { type GitOptions, readGit } from '../run';
import { readByIds } from './by-ids';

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

async function readLogByIds(
  repository: Repository,
  fields: Record<string, string>,
  flags: readonly string[],
  revisions: readonly string[],
  signal?: AbortSignal,
): Promise<Buffer> {
  const args = [...(await logArgs(repository, fields)), ...flags, '--stdin'];
  const options = { signal, input: toInputLines(revisions), paths: [] };
  // Names go through a mailmap. Only the one in its usual place is watched for changes.
  if ((await readCachedConfig(repository)).some(({ key }) => key.startsWith('mailmap.')))
    return (await readGit(repository, args, options)).stdout;
  const ids = revisions.map((revision) => revision.replace(/^\^/, ''));
  return readByIds(repository, ids, args, { ...options, dependsOn: [join(repository.root, '.mailmap')] });
}

/** As `listCommits`, for revisions that are commit ids, each with or without a `^`. `flags` must name no ref. */
export async function listCommitsByIds(
  repository: Repository,
  flags: readonly string[],
  revisions: readonly string[],
  signal?: AbortSignal,
): Promise<Commit[]> {
  if (revisions.length === 0) return [];
  return parseRows(commitFields, await readLogByIds(repository, commitFields, flags, revisions, signal)).map(
    toCommit,
  );
}

/** These commits, in the order given. */
export const describeCommits = withLibraryFallback('describeCommits', (repository, ids, signal) =>
  listCommitsByIds(repository, ['--no-walk=unsorted'], ids, signal),
);

export const readCommit = withLibraryFallback('readCommit', async (repository, id, signal) => {
  const stdout = await readLogByIds(repository, detailFields, ['-1'], [id], signal);
  const { committer, committerDate, message, ...row } = nameFields(detailFields, splitRecords(stdout));
  return { ...toCommit(row), committer, committerDate, message: message.trimEnd() };
});
