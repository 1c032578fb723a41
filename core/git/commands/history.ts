import { createHash } from 'node:crypto';
import type { Commit } from '../../schemas/git';
import { type CommitFilter, type FirstPage, mostRows } from '../../schemas/history';
import { splitStreamAfter, toInputLines } from '../formats/records';
import { streamWithLibraryFallback, withLibraryFallback } from '../library-fallback';
import type { Repository } from '../repository';
import { inBlocks, readText, streamGit } from '../run';
import { listCommits } from './log';
import { currentBranchRef, findCommit, resolveCommit } from './rev-parse';
import { readShallowCommits } from './shallow';

const firstPageLength = 200;

const listRefTips = withLibraryFallback('listRefTips', async (repository, signal) =>
  (await readText(repository, ['rev-parse', '--branches', '--remotes', '--tags'], { signal })).split('\n'),
);

const listNewestCommits = withLibraryFallback('listNewestCommits', (repository, tips, count, signal) =>
  listCommits(repository, [`-${count}`, '--stdin'], { signal, input: toInputLines(tips) }),
);

const streamParents = streamWithLibraryFallback('streamParents', (repository, tips, signal) =>
  streamGit(repository, ['rev-list', '--date-order', '--parents', `-${mostRows}`, '--stdin'], {
    signal,
    input: toInputLines(tips),
    env: inBlocks,
  }),
);

/** Where a history starts: at `rev`, or at HEAD and every branch and tag. Stashes, notes and private refs stay out. */
async function findTips(repository: Repository, rev: string | null, signal?: AbortSignal) {
  const finding = findCommit(repository, 'HEAD', signal);
  if (rev !== null && rev !== 'HEAD') {
    const [head, tip] = await Promise.all([finding, resolveCommit(repository, rev, signal)]);
    return { head, tips: [tip] };
  }
  const [head, others] = await Promise.all([finding, rev ? [] : listRefTips(repository, signal)]);
  return { head, tips: [...new Set([head ?? '', ...others])].filter(Boolean) };
}

/** The commits that a search starts from. A search of all branches for an id also finds an unreachable commit. */
export async function listSearchTips(
  repository: Repository,
  rev: string | null,
  { words = [], id = words.join(' ') }: CommitFilter,
  signal?: AbortSignal,
) {
  const { tips } = await findTips(repository, rev, signal);
  const named = rev === null && /^[0-9a-f]{7,}$/i.test(id) && (await findCommit(repository, id, signal));
  return named ? [named, ...tips] : tips;
}

/** Git's default order is by date, so a wrong clock can put a parent above its child. This corrects that. */
function childrenFirst(commits: readonly Commit[]): Commit[] {
  const ordered = new Set<Commit>();
  function place(commit: Commit): void {
    if (ordered.has(commit)) return;
    commits.filter(({ parents }) => parents.includes(commit.id)).forEach(place);
    ordered.add(commit);
  }
  commits.forEach(place);
  return [...ordered];
}

/** The newest commits, without waiting for Git to walk all the others. */
export async function readFirstPage(
  repository: Repository,
  rev: string | null,
  signal?: AbortSignal,
): Promise<FirstPage> {
  const [{ tips, head }, branchRef, shallowCommits] = await Promise.all([
    findTips(repository, rev, signal),
    currentBranchRef(repository, signal),
    // Deepening a shallow clone moves no ref.
    readShallowCommits(repository),
  ]);
  const commits = tips.length > 0 ? await listNewestCommits(repository, tips, firstPageLength, signal) : [];
  return {
    version: createHash('sha256')
      .update(toInputLines(tips))
      .update([...shallowCommits].join())
      .digest('hex'),
    commits: childrenFirst(commits),
    isWhole: commits.length < firstPageLength,
    head,
    branchRef,
    isShallow: shallowCommits.size > 0,
  };
}

/** Yields a line for each commit, children first: its id, then its parents' ids. No line is split between pieces. */
export async function* streamAncestry(repository: Repository, rev: string | null, signal?: AbortSignal) {
  const { tips } = await findTips(repository, rev, signal);
  if (tips.length === 0) return;
  const output = streamParents(repository, tips, signal);
  for await (const lines of splitStreamAfter(0x0a, output)) yield lines.toString('latin1');
}
