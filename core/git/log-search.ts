import type { CommitFilter, FoundCommit } from '../schemas/history';
import { commitFields, logArgs, toCommit } from './log';
import { streamRecords } from './records';
import type { Repository } from './repository';
import { streamGit } from './run';

const fields = { ...commitFields, message: '%B' };
const width = Object.keys(fields).length;

interface Entry {
  commit: FoundCommit;
  message: string;
}

/** Reads commits, each followed by its `--name-status` records if `withFiles`. One is whole at its first file. */
async function* parseEntries(chunks: AsyncIterable<Buffer>, withFiles: boolean): AsyncGenerator<Entry[]> {
  let values: string[] = [];
  let namesToCome = 0;
  for await (const records of streamRecords(chunks)) {
    const entries: Entry[] = [];
    const finish = (file: { path?: string }) => {
      entries.push({ commit: { ...toCommit(values), ...file }, message: values[width - 1] ?? '' });
      values = [];
    };
    for (const record of records) {
      if (namesToCome > 0) {
        if (--namesToCome === 0 && values.length === width) finish({ path: record });
      } else if (values.length % width === 0 && /^\n?[A-Z]\d*$/.test(record)) {
        namesToCome = /[RC]/.test(record) ? 2 : 1;
      } else {
        if (values.length === width) finish({});
        if (values.push(record) === width && !withFiles) finish({});
      }
    }
    yield entries;
  }
}

/**
 * Git's own `--grep`, `--author` and `--since` would hide a rename from `--follow`, cannot match one field or
 * another, and go by a date that History does not show.
 */
function matches({ commit, message }: Entry, filter: CommitFilter): boolean {
  const has = (text: string, part?: string) => !part || text.toLowerCase().includes(part.toLowerCase());
  const beginsId = (part = '') => commit.id.startsWith(part.toLowerCase());
  const { words = [], after, before } = filter;
  return (
    has(message, filter.message) &&
    has(`${commit.author} <${commit.email}>`, filter.author) &&
    beginsId(filter.id) &&
    (after === undefined || Date.parse(commit.date) >= after) &&
    (before === undefined || Date.parse(commit.date) < before) &&
    words.every(
      (word) => has(message, word) || has(commit.author, word) || (word.length > 3 && beginsId(word)),
    )
  );
}

function fileArgs({ path, pathContains, code }: CommitFilter): string[] {
  if (!path && !pathContains && !code) return [];
  return [
    '--name-status',
    '--root',
    '--no-ext-diff',
    '--diff-merges=off',
    '-M',
    ...(code ? [`-G${code.replace(/[\\^$.*+?()[{|]/g, '\\$&')}`] : []),
    ...(path ? ['--follow'] : []),
    ...(pathContains && !path
      ? ['--no-merges', '--full-history', '--', `:(icase)*${pathContains.replace(/[\\*?[]/g, '\\$&')}*`]
      : []),
  ];
}

/** Yields the matching commits that `tips` (resolved ids, any number) reach, newest first, as Git finds them. */
export async function* streamMatchingCommits(
  repository: Repository,
  tips: readonly string[],
  filter: CommitFilter,
  signal?: AbortSignal,
): AsyncGenerator<FoundCommit[]> {
  if (tips.length === 0) return;
  const files = fileArgs(filter);
  const output = streamGit(repository, [...logArgs(fields), '--stdin', ...files], {
    signal,
    input: `${tips.join('\n')}\n`,
    paths: filter.path ? [filter.path] : undefined,
  });
  for await (const entries of parseEntries(output, files.length > 0)) {
    const found = entries.filter((entry) => matches(entry, filter));
    if (found.length > 0) yield found.map(({ commit }) => commit);
  }
}

/** One page of a search. Git stops as soon as the page is full. */
export async function searchCommits(
  repository: Repository,
  tips: readonly string[],
  { skip = 0, limit, ...filter }: CommitFilter & { skip?: number | undefined; limit: number },
  signal?: AbortSignal,
): Promise<{ commits: FoundCommit[]; nextSkip: number | null }> {
  const found: FoundCommit[] = [];
  const end = skip + limit;
  for await (const commits of streamMatchingCommits(repository, tips, filter, signal)) {
    if (found.push(...commits) > end) break;
  }
  return { commits: found.slice(skip, end), nextSkip: found.length > end ? end : null };
}
