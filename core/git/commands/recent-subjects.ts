import { streamRecords, toInputLines } from '../formats/records';
import type { Repository } from '../repository';
import { readText, streamGit } from '../run';
import { lacksTrees } from './deletions';
import { logArgs } from './log';

/** Lists the ids of the latest commits that are not merges. A clone without trees gives none, as each would be fetched. */
export async function listRecentCommits(
  repository: Repository,
  tip: string,
  count: number,
  signal: AbortSignal,
) {
  if (repository.withoutGit || (await lacksTrees(repository))) return [];
  const walk = ['rev-list', '--ignore-missing', '--no-merges', `--max-count=${count}`, tip];
  return (await readText(repository, walk, { signal, paths: [] })).split('\n').filter(Boolean);
}

/** Reads each commit's subject, and the paths that it changed. */
export async function readSubjects(repository: Repository, ids: readonly string[], signal: AbortSignal) {
  const commits: { id: string; subject: string; paths: string[] }[] = [];
  if (ids.length === 0) return commits;
  const format = await logArgs(repository, { gap: '', commit: '%H %s' });
  const args = [...format, '--stdin', '--no-walk=unsorted', '--name-only', '--no-renames', '--root'];
  // No path is empty, so an empty record marks the start of a commit.
  let previous: string | undefined;
  for await (const records of streamRecords(
    streamGit(repository, args, { signal, input: toInputLines(ids) }),
  )) {
    for (const record of records) {
      if (previous === '') {
        const [id = '', subject = ''] = record.split(/ (.*)/s);
        commits.push({ id, subject, paths: [] });
      } else if (record) commits.at(-1)?.paths.push(record.replace(/^\n/, ''));
      previous = record;
    }
  }
  return commits;
}
