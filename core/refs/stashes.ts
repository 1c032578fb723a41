import { listChangedFiles } from '../git/commands/diff';
import { listIndex } from '../git/commands/entries';
import { readCommit } from '../git/commands/log';
import { listStashes } from '../git/commands/stash';
import { readStatus } from '../git/commands/status';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { gitFailure, writeGit } from '../git/run';
import { Disk } from '../journal/disk';
import { transact } from '../journal/transact';
import type { StatusFile } from '../schemas/git';
import { msg } from '../schemas/message';
import type { Stash } from '../schemas/refs';
import { Refusal } from '../schemas/refusal';
import { type PreparedStash, prepareStash } from './prepare-stash';

/** The stashes as the window shows them. */
export async function describeStashes(repository: Repository, signal?: AbortSignal): Promise<Stash[]> {
  return (await listStashes(repository, signal)).map(({ id, message: whole, date }, index) => {
    const [, branch = null, message = whole] = /^(?:WIP on|On) ([^:]+): (.*)$/.exec(whole) ?? [];
    return {
      id,
      name: `stash@{${index}}`,
      message,
      branch,
      wasLeftBehind: message.startsWith(`Left on ${branch} when switching to `),
      date: new Date(Number.parseInt(date, 10) * 1000).toJSON() ?? '',
    };
  });
}

async function requireStash(repository: Repository, id: string): Promise<Stash> {
  const stash = (await describeStashes(repository)).find((candidate) => candidate.id === id);
  if (stash) return stash;
  throw new Refusal('not_found', msg`That stash no longer exists.`, msg`Pick another from the list.`);
}

/** Lists every path that applying the stash may write, including the new names of files that were renamed since. */
async function pathsInStash(repository: Repository, id: string, head: string | null, files: StatusFile[]) {
  const [base = null, index = id, untracked] = (await readCommit(repository, id)).parents;
  const between = (from: string | null, to: string) =>
    listChangedFiles(repository, { kind: 'commits', from, to });
  const stashed = await Promise.all([
    between(base, id),
    between(base, index),
    untracked ? between(null, untracked) : [],
  ]);
  const paths = new Set(stashed.flat().flatMap(({ path, oldPath }) => [path, oldPath]));
  for (const { path, oldPath } of [...(head ? await between(base, head) : []), ...files]) {
    if (oldPath && paths.has(oldPath)) paths.add(path);
  }
  return [...paths];
}

function wouldOverwrite(output: string): Refusal {
  return new Refusal(
    'conflict',
    msg`The stash would overwrite uncommitted work, so it is kept as it was.`,
    msg`Commit, stash or discard the files that Git names, then apply it again.`,
    output,
  );
}

/**
 * Refuses if the stash would overwrite work. Git silently overwrites ignored files, and can apply half of a stash.
 */
async function requireNoWorkInTheWay(
  repository: Repository,
  paths: string[],
  files: StatusFile[],
  indexed: ReadonlySet<string>,
): Promise<void> {
  const disk = new Disk(repository.root);
  const written = await disk.filesInTheWayOf(paths);
  const edited = new Set(files.flatMap(({ path, unstaged }) => (unstaged ? path : [])));
  const inTheWay = written.filter((path) => disk.file(path) && (edited.has(path) || !indexed.has(path)));
  if (inTheWay.length > 0) throw wouldOverwrite(inTheWay.join('\n'));
}

/**
 * Refuses if a folder has been committed at an untracked file's path, or a file above it. No merge can resolve
 * that.
 */
async function requireUntrackedPathsFree({ root }: Repository, { tracked, untracked }: PreparedStash) {
  const disk = new Disk(root);
  const inTheWay = (await disk.withObstacles(untracked)).filter(
    (path) => disk.file(path) && !tracked.has(path),
  );
  if (inTheWay.length === 0) return;
  throw new Refusal(
    'conflict',
    msg`Committed files stand where the stash has untracked ones, so it is kept as it was.`,
    msg`Move or delete the files named, commit that, then apply it again.`,
    inTheWay.join('\n'),
  );
}

/** Runs `git stash apply`, and returns whether there was no conflict. */
async function apply(lock: WriteLock, id: string, restoreIndex: boolean): Promise<boolean> {
  const args = ['stash', 'apply', ...(restoreIndex ? ['--index'] : []), id];
  const { code, stdout, stderr } = await writeGit(lock, args, { expect: [1] });
  if (code === 0) return true;
  if (restoreIndex && /conflicts in index/i.test(stderr)) return apply(lock, id, false);
  if (/^CONFLICT/m.test(stdout.toString())) return false;
  if (!/would be overwritten|already exists/.test(stderr)) throw gitFailure('stash', stderr);
  throw wouldOverwrite(stderr.trim());
}

/** Applies a stash, staged as it was where possible. With `drop`, it is then dropped unless it conflicted. */
export async function applyStash(
  repository: Repository,
  id: string,
  drop: boolean,
): Promise<{ conflicted: boolean }> {
  const { message } = await requireStash(repository, id);
  const { head, files } = await readStatus(repository);
  const paths = await pathsInStash(repository, id, head, files);
  // `--index` begins by unstaging whatever is staged now.
  const restoreIndex = files.every(({ staged }) => !staged);
  const summary = drop ? msg`Pop stash “${message}”` : msg`Apply stash “${message}”`;
  const inTheWay = await new Disk(repository.root).filesInTheWayOf(paths);
  const intent = { summary, commands: ['stash'], files: inTheWay, staged: paths, stashes: drop ? [id] : [] };
  return transact(repository, intent, async (lock) => {
    const indexed = new Set((await listIndex(repository, {})).map(({ path }) => path));
    await requireNoWorkInTheWay(repository, paths, files, indexed);
    const stash = await prepareStash(repository, id, indexed);
    await requireUntrackedPathsFree(repository, stash);
    const isClean = await apply(lock, stash.id, restoreIndex);
    if (isClean && drop) await writeGit(lock, ['stash', 'drop', (await requireStash(repository, id)).name]);
    return { conflicted: !isClean };
  });
}
