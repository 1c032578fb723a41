import { streamRecords } from '../formats/records';
import type { Repository } from '../repository';
import { readText, streamGit } from '../run';
import { logArgs } from './log';

export interface AuthoredCommit {
  id: string;
  /** When it was committed, in seconds. */
  time: number;
  author: string;
  email: string;
  paths: string[];
}

/** Lists when the latest commits up to a commit id were made, without merges. It reads none of their trees. */
export async function listCommitTimes(
  repository: Repository,
  tip: string,
  most: number,
  signal?: AbortSignal,
) {
  const walk = ['rev-list', '--no-merges', '--timestamp', `--max-count=${most}`, tip];
  const lines = (await readText(repository, walk, { signal, paths: [] })).split('\n');
  return lines.map((line) => ({ time: Number.parseInt(line, 10) }));
}

/** Lists the commits up to a commit id that are not merges, newest first, with the files that each changed. */
export async function listAuthoredCommits(
  repository: Repository,
  tip: string,
  most: number,
  signal?: AbortSignal,
): Promise<AuthoredCommit[]> {
  // No path begins with a slash, so one marks the start of a commit.
  const log = await logArgs(repository, { id: '/%H', time: '%ct', author: '%aN', email: '%aE' });
  const flags = ['--no-merges', '--name-only', '--no-renames', '--root', `--max-count=${most}`];
  const commits: string[][] = [];
  for await (const records of streamRecords(
    streamGit(repository, [...log, ...flags, tip], { signal, paths: [] }),
  )) {
    for (const record of records) {
      const fields = commits.at(-1);
      if (fields && (fields.length < 4 || !record.startsWith('/')))
        fields.push(fields.length === 4 ? record.replace(/^\n/, '') : record);
      else commits.push([record.slice(1)]);
    }
  }
  return commits.map(([id = '', time, author = '', email = '', ...paths]) => ({
    id,
    time: Number(time),
    author,
    email,
    paths,
  }));
}
