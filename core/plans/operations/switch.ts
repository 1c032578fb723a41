import { diffTrees } from '../../git/commands/diff-tree';
import { findCommit, resolveCommit } from '../../git/commands/rev-parse';
import { configFlag, configValue } from '../../git/formats/config-entry';
import { requireCommit, requireNothingInProgress, requireNotInUse } from '../../journal/preconditions';
import { type RepositoryContext, readRepositoryState } from '../../journal/repository-state';
import { refLabel } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { singleCommand } from '../commands';
import { nameRevision } from '../names';
import { remoteNames } from '../push-target';
import { headLabel, type OperationOf, type Rehearsal } from '../rehearsal';
import { writtenPaths } from '../simulation';
import { stashWork, stateAfterStashing } from '../stash-work';
import type { OperationDeclaration } from './declaration';
import { ignoringSkippedFiles, withEditsVisible } from './hidden-edits';
import { hardResetWrites } from './reset';
import { findUncommitted } from './uncommitted';

interface Destination {
  ref: string | null;
  commit: string;
  args: string[];
}

/** Finds the local branch of this name, or else the remote branch from which to create it. */
async function findBranch(
  { repository, state, signal }: RepositoryContext,
  given: string,
): Promise<Destination> {
  const local = (name: string): Destination | undefined => {
    const ref = `refs/heads/${name}`;
    const commit = state.refs.get(ref);
    return commit ? { ref, commit, args: ['--no-guess', '--', name] } : undefined;
  };
  const name = refLabel(given);
  const remotes = remoteNames(state).flatMap((remote) => {
    const branch = name.startsWith(`${remote}/`) ? name.slice(remote.length + 1) : name;
    const ref = `refs/remotes/${remote}/${branch}`;
    const commit = state.refs.get(ref);
    return commit ? [{ name: remote, branch, ref, commit }] : [];
  });
  const preferred = remotes.find((one) => one.name === configValue(state.config, 'checkout.defaultremote'));
  const remote = preferred ?? remotes[0];
  const existing = local(name) ?? (remote && local(remote.branch));
  if (existing) return existing;
  const isGuessed = remote?.branch === name;
  if (isGuessed && configFlag(state.config, 'checkout.guess') === false) {
    throw new Refusal(
      'not_found',
      msg`There is no local branch named ${name}, and checkout.guess is off.`,
      msg`Name the remote branch, such as ${refLabel(remote.ref)}.`,
    );
  }
  if (remote && (preferred || remotes.length === 1)) {
    return {
      ref: `refs/heads/${remote.branch}`,
      commit: remote.commit,
      // Where Git guesses the remote, `branch.autoSetupMerge` decides whether the new branch follows it.
      args: [`--create=${remote.branch}`, ...(isGuessed ? [] : ['--track']), remote.ref],
    };
  }
  if (remote) {
    throw new Refusal(
      'invalid_argument',
      msg`Several remotes have a branch named ${name}.`,
      msg`Name one, such as ${refLabel(remote.ref)}.`,
    );
  }
  const hint = (await findCommit(repository, given, signal))
    ? msg`To look at that commit without a branch, set detach.`
    : msg`Check the spelling, or fetch it first.`;
  throw new Refusal('not_found', msg`There is no branch named ${given}.`, hint);
}

async function findDestination(
  context: RepositoryContext,
  { branch, detach }: OperationOf<'switch'>,
): Promise<Destination> {
  if (!detach) return findBranch(context, branch);
  const commit = await resolveCommit(context.repository, branch, context.signal);
  return { ref: null, commit, args: ['--detach', commit] };
}

/** Rehearses a switch. `destination` is given for a branch that the switch itself creates. */
export async function rehearseSwitch(
  context: RepositoryContext,
  operation: OperationOf<'switch'>,
  destination?: Destination,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  requireNothingInProgress(state);
  const { ref, commit, args } = destination ?? (await findDestination(context, operation));
  if (ref) requireNotInUse(state, ref);
  const label = ref ? refLabel(ref) : await nameRevision(context, operation.branch, commit);
  const switching = singleCommand(['switch', ...args]);
  const common = {
    head: { ref, commit },
    refs: new Map(ref && !state.refs.has(ref) ? [[ref, commit]] : []),
    dependsOn: commit,
  };

  const visible = operation.changes === 'stash' ? await ignoringSkippedFiles(context, commit) : null;
  const work = visible && (await findUncommitted(visible));
  if (!visible || !work || work.tracked.length + work.untracked.length === 0) {
    return {
      ...common,
      ...switching,
      summary: ref ? msg`Switch to ${label}` : msg`Check out ${label} without a branch`,
      writes: writtenPaths(repository, await diffTrees(repository, state.head.commit, commit, { signal })),
      setsAside: 'overlapping',
    };
  }

  requireCommit(state);
  const message = `Left on ${headLabel(state)} when switching to ${label}`;
  // The card shows the equivalent command; the stash is built directly.
  const stashing = singleCommand(['stash', 'push', '--include-untracked', `--message=${message}`]);
  return {
    ...common,
    summary: msg`Stash the changes and switch to ${label}`,
    outline: [
      {
        text: msg`Put the changes to these files in a stash`,
        items: [...work.tracked, ...work.untracked].sort(),
      },
    ],
    commands: [...stashing.commands, ...switching.commands],
    writes: [...(await hardResetWrites(visible, commit)), ...work.untracked],
    unstages: [...state.staged.keys()],
    saves: [...work.tracked, ...work.untracked],
    dropsStashes: [],
    run: (lock, options) =>
      withEditsVisible(lock, visible.state, commit, async () => {
        const unflagged = await readRepositoryState(repository);
        // A file that was saved after the snapshot stays on the disk, since undo would drop it with the stash.
        const choice = { untracked: true, paths: [...work.tracked, ...work.untracked] };
        const target = await stateAfterStashing({ repository, state: unflagged }, choice);
        await stashWork(lock, unflagged, target, message);
        await switching.run(lock, options);
      }),
  };
}

export const switchOperation: OperationDeclaration<'switch'> = {
  rehearse: rehearseSwitch,
  traits: () => ({ dependsOnUntrackedFiles: true, previewsWorkingFiles: false, movesSubmodules: true }),
};
