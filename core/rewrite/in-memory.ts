/* Has the effect of a clean `git rebase`, without checking out the commits on the way. */

import { diffTrees } from '../git/commands/diff-tree';
import { asStages } from '../git/commands/index-state';
import { refreshIndex } from '../git/commands/update-index';
import { updateRefs } from '../git/commands/update-ref';
import { configValue } from '../git/formats/config-entry';
import { requireProgramsSeen } from '../git/programs/require-seen';
import { programsRunBy } from '../git/programs/run-by-commands';
import { writeGit } from '../git/run';
import { requireSameRefs } from '../journal/begin';
import { restore } from '../journal/restore';
import { emptyState } from '../journal/stored-state';
import type { Transaction } from '../journal/transaction';
import { type RewriteRun, runHook, runPostRewrite } from './hooks';
import { type Drafts, writeCommits } from './write-commits';

interface Rewrite extends Drafts {
  /** Where each ref goes. A detached HEAD is among them as `HEAD`. */
  refs: ReadonlyMap<string, string>;
  /** What each commit becomes. */
  successors: ReadonlyMap<string, string>;
  /** What the `pre-rebase` hook is given. */
  hookArguments: readonly string[];
  reflogMessage: string;
  /** Whether HEAD's new commit has other files than its old one. */
  changesFiles: boolean;
  /** If given, the working files stay as they are, and the index follows HEAD at these paths and at unstaged ones. */
  restaged?: readonly string[] | undefined;
}

async function followInIndex(
  transaction: Transaction,
  run: RewriteRun,
  to: string,
  restaged: readonly string[],
) {
  const { repository, state } = run.context;
  const [target, replaced] = [emptyState(), new Set(restaged)];
  for (const change of await diffTrees(repository, state.head.commit, to)) {
    if (replaced.has(change.path) || !state.staged.has(change.path))
      target.index.set(change.path, asStages(change.to));
  }
  await restore(transaction, target, state);
}

/** Writes only the files that differ between two commits or trees, and keeps other uncommitted work. */
export async function moveFiles({ lock, options }: RewriteRun, from: string, to: string): Promise<void> {
  // Git takes a file that was only touched for an edited one, and would refuse to replace it.
  await refreshIndex(lock);
  await writeGit(lock, ['read-tree', '--no-recurse-submodules', '-m', '-u', from, to], options);
}

/** Makes the commits, moves the refs together, and brings the files, the notes and the hooks up to date. */
export async function rewriteInMemory(
  transaction: Transaction,
  run: RewriteRun,
  rewrite: Rewrite,
): Promise<void> {
  const { repository, state } = run.context;
  const { refs, successors, restaged } = rewrite;
  requireProgramsSeen(repository, programsRunBy(repository, ['rebase']));
  await runHook(run, 'pre-rebase', rewrite.hookArguments);
  const ids = await writeCommits(run, rewrite, [...refs.values()]);
  const real = (id: string) => ids.get(id) ?? id;
  const [headName, head] = [state.head.ref ?? 'HEAD', state.head.commit ?? ''];
  const moves = [...refs]
    .map(([name, to]) => ({
      name,
      from: name === headName ? head : (state.refs.get(name) ?? null),
      to: real(to),
    }))
    .filter(({ from, to }) => from !== to);
  const tip = moves.find(({ name }) => name === headName)?.to;
  // A hook or a signature may have taken long enough for someone to switch branches.
  if (rewrite.changesFiles) await requireSameRefs(transaction, state);
  const original = tip ? [{ name: 'ORIG_HEAD', to: head }] : [];
  await updateRefs(transaction, [...moves, ...original], rewrite.reflogMessage, run.options);
  if (tip && rewrite.changesFiles)
    await (restaged ? followInIndex(transaction, run, tip, restaged) : moveFiles(run, head, tip));

  const input = [...successors]
    .filter(([from, to]) => from !== to && (ids.has(to) || !rewrite.drafts.has(to)))
    .map(([from, to]) => `${from} ${real(to)}\n`)
    .join('');
  if (!input) return;
  if (process.env.GIT_NOTES_REWRITE_REF || configValue(state.config, 'notes.rewriteref'))
    await writeGit(transaction, ['notes', 'copy', '--for-rewrite=rebase'], {
      input,
      expect: [1],
      withoutHooks: true,
    });
  await runPostRewrite(run, input);
}
