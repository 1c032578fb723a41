import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { shortId } from '../schemas/git';
import { msg } from '../schemas/message';
import type { RescueBranch, Submodule } from '../schemas/network';
import { Refusal } from '../schemas/refusal';
import { fetchRefs, fetchRemote } from './fetch';
import { type WriteLock, withoutLock, withWriteLock } from './lock';
import { listRemotes } from './remote';
import type { Repository } from './repository';
import { findCommit } from './rev-parse';
import { gitFailure, readText, writeGit } from './run';
import { stoppedOperation } from './stopped-operation';
import { listSubmodules } from './submodule';
import { runTransport, type TransportOptions } from './transport';

interface UpdateOptions extends TransportOptions {
  /** Opens a submodule as a repository in its own right, with the programs that the user trusts in it. */
  open(path: string): Promise<Repository>;
}

async function checkOutFirstTime(parent: Repository, path: string, options: TransportOptions): Promise<void> {
  // Git forces a first checkout, over whatever is there.
  if ((await readdir(join(parent.root, path)).catch(() => [])).length > 0) {
    throw new Refusal(
      'invalid_state',
      msg`The folder ${path} holds files, but is not a checkout of the submodule.`,
      msg`Move them elsewhere, then update again.`,
    );
  }
  const args = ['submodule', 'update', '--init', '--checkout', '--progress'];
  await runTransport(withoutLock(parent), args, { ...options, paths: [path] });
}

async function fetchCommit(submodule: Repository, commit: string, options: TransportOptions): Promise<void> {
  if (await findCommit(submodule, commit)) return;
  const names = (await listRemotes(submodule)).map(({ name }) => name);
  const remote = names.includes('origin') ? 'origin' : (names[0] ?? 'origin');
  await fetchRemote(submodule, remote, options);
  if (!(await findCommit(submodule, commit))) await fetchRefs(submodule, remote, [commit], options);
}

/** Moves a submodule to its recorded commit. Gives the branch that now holds commits which had none. */
async function moveTo(lock: WriteLock, { path, recorded }: Submodule): Promise<RescueBranch[]> {
  if (await stoppedOperation(lock.repository)) {
    throw new Refusal(
      'invalid_state',
      msg`The submodule ${path} is in the middle of a merge, rebase or the like.`,
      msg`Open it and finish or abort that, then update again.`,
    );
  }
  const others = ['--not', recorded, '--branches', '--tags', '--remotes'];
  const stranded = await readText(lock.repository, ['rev-list', '--max-count=1', 'HEAD', ...others, '--']);
  const branch = `before-update-${shortId(stranded)}`;
  if (stranded) await writeGit(lock, ['branch', branch, 'HEAD']);
  // Unlike `git submodule update`, this keeps ignored files too.
  const args = [
    'checkout',
    '--quiet',
    '--detach',
    '--no-overwrite-ignore',
    '--no-recurse-submodules',
    recorded,
  ];
  const { code, stderr } = await writeGit(lock, args, { expect: [1] });
  if (code === 0) return stranded ? [{ path, branch }] : [];
  if (!/would (?:be overwritten|be removed|lose untracked)/.test(stderr))
    throw gitFailure('checkout', stderr);
  throw new Refusal(
    'conflict',
    msg`The submodule ${path} was left as it is, because updating it would overwrite your work.`,
    msg`Open it and commit, stash or move the files named, then update again.`,
    stderr.trim(),
  );
}

/** Brings submodules, and theirs, to the recorded commits, losing nothing. With no `path`, all of them. */
export async function updateSubmodules(
  parent: Repository,
  path: string | undefined,
  { open, ...options }: UpdateOptions,
): Promise<RescueBranch[]> {
  const rescued: RescueBranch[] = [];
  for (const submodule of await listSubmodules(parent, options.signal)) {
    if (path !== undefined && submodule.path !== path) continue;
    if (submodule.state === 'absent') await checkOutFirstTime(parent, submodule.path, options);
    const folder = join(parent.root, submodule.path);
    const repository = await open(folder);
    if (repository.root !== folder) {
      throw new Refusal(
        'path_refused',
        msg`The submodule ${submodule.path} leads to another folder.`,
        msg`Remove the link or its core.worktree setting, then update again.`,
      );
    }
    if (submodule.state === 'moved') {
      await fetchCommit(repository, submodule.recorded, options);
      rescued.push(...(await withWriteLock(repository, (lock) => moveTo(lock, submodule), options.signal)));
    }
    const nested = await updateSubmodules(repository, undefined, { open, ...options });
    rescued.push(...nested.map((rescue) => ({ ...rescue, path: `${submodule.path}/${rescue.path}` })));
  }
  return rescued;
}
