import type { RepositoryContext } from '../../journal/repository-state';
import { scopeOfRestoring } from '../../journal/restore';
import { msg } from '../../schemas/message';
import { commandText } from '../commands';
import type { OperationOf, Rehearsal } from '../rehearsal';
import { requireWorkToStash, stashWork } from '../stash-work';
import type { OperationDeclaration } from './declaration';
import { findUncommitted, nothingUncommitted } from './uncommitted';

/** Expands folders into their uncommitted files. As in Git, each path must match something. */
async function chosenFiles(context: RepositoryContext, paths: readonly string[]): Promise<string[]> {
  const files: string[] = [];
  for (const path of paths) {
    const { tracked, untracked } = await findUncommitted(context, [path]);
    if (tracked.length + untracked.length === 0) throw nothingUncommitted([path]);
    files.push(...tracked, ...untracked);
  }
  return files;
}

async function rehearseStash(
  context: RepositoryContext,
  { message = '', paths, untracked = false }: OperationOf<'stash'>,
): Promise<Rehearsal> {
  const { state } = context;
  const choice = { untracked, paths: paths && (await chosenFiles(context, paths)) };
  const target = await requireWorkToStash(context, choice);
  const { files, staged } = scopeOfRestoring(target, state);
  const saves = [...new Set([...files, ...staged])].sort();
  const flags = [...(untracked ? ['--include-untracked'] : []), ...(message ? [`--message=${message}`] : [])];
  return {
    summary: msg`Stash changes`,
    outline: [{ text: msg`Put the changes to these files in a stash`, items: saves }],
    // The card shows the equivalent command; the stash is built directly.
    commands: [commandText(['stash', 'push', ...flags], paths)],
    writes: files,
    unstages: staged,
    saves,
    dropsStashes: [],
    dependsOn: saves,
    run: (transaction) => stashWork(transaction, state, target, message),
  };
}

export const stashOperation: OperationDeclaration<'stash'> = {
  rehearse: rehearseStash,
  traits: () => ({ dependsOnUntrackedFiles: true, previewsWorkingFiles: false }),
};
