import { listChangedFiles } from '../git/diff';
import type { WriteLock } from '../git/lock';
import { readCommit } from '../git/log';
import { readReflog } from '../git/reflog';
import type { Repository } from '../git/repository';
import { gitFailure, writeGit } from '../git/run';
import { readStatus } from '../git/status';
import { recordAction } from '../plans/record-action';
import { msg } from '../schemas/message';
import type { Stash } from '../schemas/refs';
import { Refusal } from '../schemas/refusal';

export async function listStashes(repository: Repository, signal?: AbortSignal): Promise<Stash[]> {
  return (await readReflog(repository, 'refs/stash', { signal })).map(({ id, action, date }, index) => {
    const [, branch = null, message = action] = /^(?:WIP on|On) ([^:]+): (.*)$/.exec(action) ?? [];
    return { id, name: `stash@{${index}}`, message, branch, date };
  });
}

async function requireStash(repository: Repository, id: string): Promise<Stash> {
  const stash = (await listStashes(repository)).find((candidate) => candidate.id === id);
  if (stash) return stash;
  throw new Refusal('not_found', msg`That stash no longer exists.`, msg`Pick another from the list.`);
}

interface StashRequest {
  message: string;
  untracked: boolean;
  /** Without it, everything. */
  paths?: string[] | undefined;
}

export async function createStash(
  repository: Repository,
  { message, untracked, paths }: StashRequest,
): Promise<void> {
  const chosen = paths && new Set(paths);
  const files = (await readStatus(repository)).files.filter(
    ({ path, unstaged }) => (untracked || unstaged !== 'untracked') && (!chosen || chosen.has(path)),
  );
  if (files.length === 0) {
    throw new Refusal(
      'invalid_state',
      msg`There is nothing to stash.`,
      msg`Change a file, or include untracked ones.`,
    );
  }
  const touched = files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : [path]));
  const args = [
    'stash',
    'push',
    ...(untracked ? ['--include-untracked'] : []),
    ...(message ? [`--message=${message}`] : []),
  ];
  await recordAction(repository, { summary: msg`Stash changes`, paths: touched }, (lock) =>
    writeGit(lock, args, chosen ? { stdinPaths: touched } : {}),
  );
}

async function pathsInStash(repository: Repository, id: string): Promise<string[]> {
  const [base = null, index = id, untracked] = (await readCommit(repository, id)).parents;
  const sides = [
    { from: base, to: id },
    { from: base, to: index },
    ...(untracked ? [{ from: null, to: untracked }] : []),
  ];
  const files = await Promise.all(
    sides.map((side) => listChangedFiles(repository, { kind: 'commits', ...side })),
  );
  return [...new Set(files.flat().flatMap(({ path, oldPath }) => [path, oldPath]))];
}

/** Gives whether the stash went on without a conflict. */
async function apply(lock: WriteLock, id: string, restoreIndex: boolean): Promise<boolean> {
  const args = ['stash', 'apply', ...(restoreIndex ? ['--index'] : []), id];
  const { code, stdout, stderr } = await writeGit(lock, args, { expect: [1] });
  if (code === 0) return true;
  if (restoreIndex && /conflicts in index/i.test(stderr)) return apply(lock, id, false);
  if (/^CONFLICT/m.test(stdout.toString())) return false;
  if (!/would be overwritten|already exists/.test(stderr)) throw gitFailure('stash', stderr);
  throw new Refusal(
    'conflict',
    msg`The stash would overwrite uncommitted work, so it is kept as it was.`,
    msg`Commit, stash or discard the files that Git names, then apply it again.`,
    stderr.trim(),
  );
}

/** Applies a stash, staged as it was where that is possible. With `drop`, it then goes, unless it conflicted. */
export async function applyStash(
  repository: Repository,
  id: string,
  drop: boolean,
): Promise<{ conflicted: boolean }> {
  const { message } = await requireStash(repository, id);
  const { files } = await readStatus(repository);
  // `--index` begins by unstaging whatever is staged now.
  const restoreIndex = files.every(({ staged }) => !staged);
  const summary = drop ? msg`Pop stash “${message}”` : msg`Apply stash “${message}”`;
  return recordAction(repository, { summary, paths: await pathsInStash(repository, id) }, async (lock) => {
    const isClean = await apply(lock, id, restoreIndex);
    if (isClean && drop) await writeGit(lock, ['stash', 'drop', (await requireStash(repository, id)).name]);
    return { conflicted: !isClean };
  });
}
