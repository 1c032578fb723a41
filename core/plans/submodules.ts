/* A submodule is a repository with a journal of its own, so each move of it is a switch that is recorded there. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { diffTrees, entryId, isSubmodule } from '../git/commands/diff-tree';
import { findCommit } from '../git/commands/rev-parse';
import { updateRefs } from '../git/commands/update-ref';
import { configValue, isOn } from '../git/formats/config-entry';
import { fetchRefs, fetchRemote } from '../git/remotes/fetch';
import { listRemotes } from '../git/remotes/remote';
import type { TransportOptions } from '../git/remotes/transport';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import type { Entry } from '../journal/entries';
import {
  type RepositoryContext,
  type RepositoryState,
  readRepositoryState,
} from '../journal/repository-state';
import { newStoreId } from '../journal/store';
import { transact } from '../journal/transact';
import { withJournal } from '../journal/with-journal';
import { shortId } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { openRepository } from '../settings/trust';
import { rehearseSwitch } from './operations/switch';
import { traitsOf } from './operations/table';
import type { RunOptions } from './rehearsal';
import type { PlanOperation } from './stored-plan';
import { findWorkAtRisk } from './work-at-risk';

export type SubmoduleEntries = NonNullable<Entry['submodules']>;

/** Opens a submodule as a repository in its own right, with the programs that the user trusts in it. */
export async function openSubmodule(parent: Repository, path: string): Promise<Repository> {
  const folder = join(parent.root, path);
  const submodule = await openRepository(folder);
  if (submodule.root === folder) return submodule;
  throw new Refusal(
    'path_refused',
    msg`The submodule ${path} leads to another folder.`,
    msg`Remove the link or its core.worktree setting, then update again.`,
  );
}

/** Fetches a commit into a submodule, unless it has it. */
export async function fetchCommit(
  submodule: Repository,
  commit: string,
  options: TransportOptions,
): Promise<void> {
  if (await findCommit(submodule, commit)) return;
  const names = (await listRemotes(submodule)).map(({ name }) => name);
  const remote = names.includes('origin') ? 'origin' : (names[0] ?? 'origin');
  await fetchRemote(submodule, remote, options);
  if (!(await findCommit(submodule, commit))) await fetchRefs(submodule, remote, [commit], options);
}

/**
 * Rehearses checking a commit out in a submodule, and refuses if uncommitted work would be lost or would conflict.
 * Without `merges`, it refuses if any such work is in the way.
 */
async function rehearseMove(context: RepositoryContext, path: string, commit: string, merges: boolean) {
  if (context.state.operation) {
    throw new Refusal(
      'invalid_state',
      msg`The submodule ${path} is in the middle of a merge, rebase or the like.`,
      msg`Open it and finish or abort that, then update again.`,
    );
  }
  const rehearsal = await rehearseSwitch(context, { kind: 'switch', branch: commit, detach: true });
  const { filesAtRisk, carriedFiles, carryConflicts, scope } = await findWorkAtRisk(context, rehearsal);
  const inTheWay = [...filesAtRisk, ...(merges ? carryConflicts : carriedFiles)];
  if (inTheWay.length === 0) return { rehearsal, scope };
  throw new Refusal(
    'conflict',
    msg`The submodule ${path} was left as it is, because updating it would overwrite your work.`,
    msg`Open it and commit, stash or move the files named, then update again.`,
    inTheWay.join('\n'),
  );
}

/**
 * Checks a commit out in a submodule. Returns the entry, and the branch made for commits that would be left on
 * none.
 */
export function moveSubmodule(
  submodule: Repository,
  { path, commit, merges }: { path: string; commit: string; merges: boolean },
  options: RunOptions & { withoutHooks?: boolean },
) {
  return withJournal(
    submodule,
    async (lock) => {
      const state = await readRepositoryState(submodule, options.signal, 'all');
      const { rehearsal, scope } = await rehearseMove({ repository: submodule, state }, path, commit, merges);
      const others = ['--not', commit, '--branches', '--tags', '--remotes'];
      const stranded = await readText(submodule, ['rev-list', '--max-count=1', 'HEAD', ...others, '--']);
      const branch = stranded ? `before-update-${shortId(stranded)}` : null;
      const refs = new Map(branch ? [[`refs/heads/${branch}`, stranded]] : []);
      const intent = {
        ...scope,
        id: newStoreId(),
        summary: rehearsal.summary,
        refs,
        state,
        signal: options.signal,
      };
      await transact(lock, intent, async (transaction) => {
        await updateRefs(
          transaction,
          [...refs].map(([name, to]) => ({ name, to })),
          'gitmanager: keep commits',
          { withoutHooks: true },
        );
        await rehearsal.run(transaction, options);
      });
      return { entry: intent.id, branch };
    },
    options,
  );
}

/** Whether Git would move the submodules along with this operation. */
export function submodulesFollow(
  { config }: Pick<RepositoryState, 'config'>,
  operation: PlanOperation,
): boolean {
  const recurse = configValue(config, 'submodule.recurse');
  return traitsOf(operation).movesSubmodules === true && isOn(recurse);
}

/** Lists the checked-out submodules whose recorded commit differs between two commits, each with the new one. */
async function listMoved(repository: Repository, from: string | null, to: string | null) {
  return (await diffTrees(repository, from, to)).flatMap(({ path, to: entry }) =>
    entry && isSubmodule(entry) && existsSync(join(repository.root, path, '.git'))
      ? { path, commit: entryId(entry) }
      : [],
  );
}

/** Says, for a card, whether each submodule can follow HEAD to a commit. */
export async function describeSubmoduleMoves(
  { repository, state, signal }: RepositoryContext,
  to: string | null,
): Promise<Message[]> {
  const notes: Message[] = [];
  for (const { path, commit } of await listMoved(repository, state.head.commit, to)) {
    try {
      const submodule = await openSubmodule(repository, path);
      if (await findCommit(submodule, commit))
        await rehearseMove(
          { repository: submodule, state: await readRepositoryState(submodule, signal) },
          path,
          commit,
          true,
        );
      notes.push(msg`The submodule ${path} follows to ${shortId(commit)}, with its uncommitted work.`);
    } catch (error) {
      signal?.throwIfAborted();
      const { message, output } = Refusal.from(error);
      notes.push(
        msg`The submodule ${path} cannot follow, and will stay behind: ${output?.split('\n', 5).join(', ') ?? message}`,
      );
    }
  }
  return notes;
}

/**
 * Moves submodules, recursively, as HEAD went from one commit to another. Calls `moved` for each, and returns the
 * failures.
 */
export async function followSubmodules(
  repository: Repository,
  [from, to]: [string | null, string | null],
  moved: (entry: SubmoduleEntries[number]) => void,
  options: RunOptions,
): Promise<Refusal[]> {
  const failures: Refusal[] = [];
  for (const { path, commit } of await listMoved(repository, from, to)) {
    try {
      const submodule = await openSubmodule(repository, path);
      const before = await findCommit(submodule, 'HEAD');
      if (before === commit) continue;
      await fetchCommit(submodule, commit, options);
      // Git runs no hook in a submodule that it moves because of `submodule.recurse`.
      const { entry } = await moveSubmodule(
        submodule,
        { path, commit, merges: true },
        { ...options, withoutHooks: true },
      );
      moved({ path, entry });
      failures.push(
        ...(await followSubmodules(
          submodule,
          [before, commit],
          (inner) => moved({ ...inner, path: `${path}/${inner.path}` }),
          options,
        )),
      );
    } catch (error) {
      failures.push(Refusal.from(error));
    }
  }
  return failures;
}
