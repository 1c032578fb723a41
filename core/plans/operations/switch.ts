import { diffTrees } from '../../git/commands/diff-tree';
import { findCommit, resolveCommit } from '../../git/commands/rev-parse';
import { configFlag, configValue } from '../../git/formats/config-entry';
import { readCheckpoint } from '../../journal/checkpoint';
import { requireCommit, requireNotInUse, requireSettled } from '../../journal/preconditions';
import { refLabel } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { singleCommand } from '../commands';
import { nameRevision } from '../names';
import { remoteNames } from '../push-target';
import { headLabel, type OperationOf, type Rehearsal, type Stage } from '../rehearsal';
import { writtenPaths } from '../simulation/simulation';
import { stashWork, withoutWork } from '../stash-work';
import { ignoringSkippedFiles, withEditsVisible } from './hidden-edits';
import { hardResetWrites } from './reset';
import { findUncommitted } from './uncommitted';

interface Destination {
  ref: string | null;
  commit: string;
  args: string[];
}

/** A local branch, or a new one that follows the remote branch of that name. */
async function findBranch({ repository, now, signal }: Stage, given: string): Promise<Destination> {
  const local = (name: string): Destination | undefined => {
    const ref = `refs/heads/${name}`;
    const commit = now.refs.get(ref);
    return commit ? { ref, commit, args: ['--no-guess', '--', name] } : undefined;
  };
  const name = refLabel(given);
  const remotes = remoteNames(now).flatMap((remote) => {
    const branch = name.startsWith(`${remote}/`) ? name.slice(remote.length + 1) : name;
    const ref = `refs/remotes/${remote}/${branch}`;
    const commit = now.refs.get(ref);
    return commit ? [{ name: remote, branch, ref, commit }] : [];
  });
  const preferred = remotes.find((one) => one.name === configValue(now.config, 'checkout.defaultremote'));
  const remote = preferred ?? remotes[0];
  const existing = local(name) ?? (remote && local(remote.branch));
  if (existing) return existing;
  const isGuessed = remote?.branch === name;
  if (isGuessed && configFlag(now.config, 'checkout.guess') === false) {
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
  stage: Stage,
  { branch, detach }: OperationOf<'switch'>,
): Promise<Destination> {
  if (!detach) return findBranch(stage, branch);
  const commit = await resolveCommit(stage.repository, branch, stage.signal);
  return { ref: null, commit, args: ['--detach', commit] };
}

export async function rehearseSwitch(stage: Stage, operation: OperationOf<'switch'>): Promise<Rehearsal> {
  const { repository, now, signal } = stage;
  requireSettled(now);
  const { ref, commit, args } = await findDestination(stage, operation);
  if (ref) requireNotInUse(now, ref);
  const label = ref ? refLabel(ref) : await nameRevision(stage, operation.branch, commit);
  const switching = singleCommand(['switch', ...args]);
  const common = {
    head: { ref, commit },
    refs: new Map(ref && !now.refs.has(ref) ? [[ref, commit]] : []),
    dependsOn: commit,
  };

  const visible = operation.changes === 'stash' ? await ignoringSkippedFiles(stage, commit) : null;
  const work = visible && (await findUncommitted(visible));
  if (!visible || !work || work.tracked.length + work.untracked.length === 0) {
    return {
      ...common,
      ...switching,
      summary: ref ? msg`Switch to ${label}` : msg`Check out ${label} without a branch`,
      writes: writtenPaths(repository, await diffTrees(repository, now.head.commit, commit, { signal })),
      carries: 'in-the-way',
    };
  }

  requireCommit(now);
  const message = `Left on ${headLabel(now)} when switching to ${label}`;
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
    unstages: [...now.staged.keys()],
    saves: [...work.tracked, ...work.untracked],
    dropsStashes: [],
    run: (lock, options) =>
      withEditsVisible(lock, visible.now, commit, async () => {
        const unflagged = await readCheckpoint(repository);
        const target = await withoutWork({ repository, now: unflagged }, { untracked: true });
        await stashWork(lock, unflagged, target, message);
        await switching.run(lock, options);
      }),
  };
}
