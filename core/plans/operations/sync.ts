import { diffTrees } from '../../git/commands/diff-tree';
import { isAncestor } from '../../git/commands/merge-base';
import { configValue, isOn } from '../../git/formats/config-entry';
import { findTrackingRef } from '../../git/formats/refspec';
import { readPullMessage } from '../../git/remotes/pull-message';
import type { RepositoryContext, RepositoryState } from '../../journal/repository-state';
import { refLabel } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { commandText, runGit } from '../commands';
import { type PullStrategy, pullFastForward, pullMergeHandling, pullStrategy } from '../pull-settings';
import { branchSetting, findPushTarget, followedRefs, requirePushTarget, targetLabel } from '../push-target';
import { warnOfPulls } from '../push-warnings';
import { headLabel, moveHeadTo, type OperationOf, type Rehearsal } from '../rehearsal';
import { classifyRemoteCommits, commitsToTake, type RemoteCommits } from '../remote-commits';
import { writtenPaths } from '../simulation';
import { findUpstream, readTrackingRef, type Upstream } from '../upstream';
import type { OperationDeclaration } from './declaration';
import { rehearseMerge } from './merge';
import { rehearsePick } from './pick';
import { fetchBranchCommand, rehearsePush } from './push';
import { describePushSettings } from './push-notes';
import { rehearseRebase } from './rebase';

/** Rehearses what `git pull` does once it has fetched. */
export async function rehearseIntegration(
  context: RepositoryContext,
  upstream: Upstream,
  strategy: PullStrategy,
) {
  const { repository, state, signal } = context;
  const { name, commit, forkPoint } = upstream;
  const canFastForward = () => isAncestor(repository, state.head.commit ?? commit, commit, signal);
  if (strategy === 'rebase' && !(await canFastForward())) {
    const updateRefs = isOn(configValue(state.config, 'rebase.updaterefs'));
    return rehearseRebase(
      context,
      { onto: name, updateRefs },
      { forkPoint, merges: await pullMergeHandling(state) },
    );
  }
  const [remote = '.', [ref = '']] = [branchSetting(state, 'remote'), followedRefs(state)];
  // Even `--ff-only` makes a merge commit under a strategy such as `ours`, so it needs the message too.
  const message = await readPullMessage(repository, { remote, ref, commit }, signal);
  return rehearseMerge(
    context,
    { source: name, message },
    strategy === 'merge' ? pullFastForward(state) : '--ff-only',
  );
}

/**
 * If this branch was rewritten since it was pushed to its upstream, returns whose work the upstream's commits are.
 */
export async function findRewrite(
  context: RepositoryContext,
  upstream: Upstream,
): Promise<RemoteCommits | null> {
  const { repository, state, signal } = context;
  const head = state.head.commit;
  if (!head || findPushTarget(state)?.trackingRef !== upstream.ref) return null;
  if (await isAncestor(repository, upstream.commit, head, signal)) return null;
  if (await isAncestor(repository, head, upstream.commit, signal)) return null;
  const commits = await classifyRemoteCommits(context, head, upstream);
  return commits.rewritten ? commits : null;
}

/** Syncs a rewritten branch in two plans. The first takes others' new commits, and the second force-pushes. */
async function rehearseAfterRewrite(
  context: RepositoryContext,
  { name }: Upstream,
  rewrite: RemoteCommits,
  push: boolean | undefined,
): Promise<Rehearsal> {
  const branch = headLabel(context.state);
  const commits = commitsToTake(rewrite);
  const cause = msg`You rewrote ${branch}, and ${name} still has its old commits.`;
  const taking = commits.length > 0 ? await rehearsePick(context, { kind: 'cherry-pick', commits }) : null;
  // A pick has no command if the branch has all of those changes already.
  if (!taking?.commands.length) {
    if (push === false)
      throw new Refusal('invalid_state', cause, msg`There is nothing to pull. Force-push to replace them.`);
    const forced = await warnOfPulls(context, await rehearsePush(context, { force: true }));
    return { ...forced, warnings: [cause, ...(forced.warnings ?? [])] };
  }
  const authors = [...new Set(rewrite.others.map(({ author }) => author))].join(', ');
  if (push) {
    throw new Refusal(
      'invalid_state',
      msg`You rewrote ${branch}, and ${name} has work by ${authors} on top of its old commits.`,
      msg`Sync without pushing, which takes that work. Then sync again to force-push.`,
    );
  }
  return {
    ...taking,
    summary:
      commits.length === 1
        ? msg`Take 1 commit by ${authors} from ${name}`
        : msg`Take ${commits.length} commits by ${authors} from ${name}`,
    warnings: [
      cause,
      msg`Sync again afterwards to replace them with a forced push.`,
      ...(taking.warnings ?? []),
    ],
  };
}

async function rehearseUnbornBranch(
  { repository, state, signal }: RepositoryContext,
  { name, commit }: Upstream,
): Promise<Rehearsal> {
  const following = branchSetting(state, 'merge') ? [] : [['branch', `--set-upstream-to=${name}`]];
  const commands = [['merge', '--ff-only', name], ...following];
  return {
    summary: msg`Fast-forward ${headLabel(state)} to ${name}`,
    commands: commands.map((args) => commandText(args)),
    ...moveHeadTo(state, commit),
    dependsOn: commit,
    writes: writtenPaths(repository, await diffTrees(repository, null, commit, { signal })),
    setsAside: 'all',
    async run(lock, options) {
      for (const args of commands) await runGit(lock, args, options);
    },
  };
}

function noUpstream(state: RepositoryState): Refusal {
  const [branch, remote, [followed]] = [
    headLabel(state),
    branchSetting(state, 'remote'),
    followedRefs(state),
  ];
  if (!state.head.commit) {
    return new Refusal(
      'not_found',
      msg`${branch} has no commits, and no remote branch of that name has been fetched.`,
      msg`Fetch, or switch to one of the remote's branches.`,
    );
  }
  if (
    remote &&
    followed &&
    configValue(state.config, `remote.${remote}.url`) &&
    !findTrackingRef(state.config, remote, followed)
  ) {
    return new Refusal(
      'not_found',
      msg`${branch} follows ${refLabel(followed)} on ${remote}, which this clone does not fetch.`,
      msg`Run "${commandText(fetchBranchCommand(remote, followed))}", fetch, and look at what arrived.`,
    );
  }
  return new Refusal(
    'not_found',
    msg`${branch} follows no remote branch.`,
    msg`Publish it with a push, or fetch first.`,
  );
}

/** Adds a push to the local part of a sync. */
async function thenPush(
  context: RepositoryContext,
  upstream: Upstream,
  local: Rehearsal,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const target = requirePushTarget(state);
  const { remote, source, destination, trackingRef, force } = target;
  const seen = trackingRef && trackingRef !== upstream.ref && (await readTrackingRef(context, trackingRef));
  const result = local.head?.commit;
  // A refspec with `+` would force the push, and only a push's own card says what that removes.
  if ((force && !trackingRef) || (seen && result && !(await isAncestor(repository, seen, result, signal)))) {
    throw new Refusal(
      'push_rejected',
      msg`After the sync, only a forced push could update ${targetLabel(target)}.`,
      msg`Sync without pushing, and then push.`,
    );
  }
  const { flags, warnings, unforeseen } = await describePushSettings(context, target);
  return {
    ...local,
    summary: msg`Sync ${headLabel(state)} with ${upstream.name}, then push`,
    commands: [...local.commands, commandText(['push', ...flags, remote, `${source}:${destination}`])],
    pushMode: 'afterwards',
    warnings: [...(local.warnings ?? []), ...warnings],
    unforeseen: [...(local.unforeseen ?? []), ...unforeseen],
  };
}

/**
 * Rehearses bringing in what the last fetch found. It does not fetch, so the card and the run see the same commits.
 */
async function rehearseSync(
  context: RepositoryContext,
  { strategy, push }: OperationOf<'sync'>,
): Promise<Rehearsal> {
  const { state } = context;
  const branch = headLabel(state);
  const upstream = await findUpstream(context);
  if (!upstream) throw noUpstream(state);
  if (followedRefs(state).length > 1) {
    throw new Refusal(
      'invalid_state',
      msg`${branch} follows more than one branch.`,
      msg`Merge them one at a time.`,
    );
  }
  if (!state.head.commit) return rehearseUnbornBranch(context, upstream);
  const rewrite = await findRewrite(context, upstream);
  if (rewrite && !strategy) return rehearseAfterRewrite(context, upstream, rewrite, push);

  const chosen = strategy ?? pullStrategy(state, upstream);
  const local = await rehearseIntegration(context, upstream, chosen);
  const warnings: Message[] = [];
  if (rewrite)
    warnings.push(msg`You rewrote ${branch}, and this brings its old commits back from ${upstream.name}.`);
  if (upstream.forkPoint) {
    warnings.push(
      chosen === 'rebase'
        ? msg`${upstream.name} was force-pushed. The commits that it dropped are left out of ${branch} too.`
        : msg`${upstream.name} was force-pushed. Merging brings back the commits that it dropped.`,
    );
  }
  const warned = { ...local, warnings: [...warnings, ...(local.warnings ?? [])] };
  if (!push) return warned;
  const pushed = new Map([[findPushTarget(state)?.trackingRef ?? '', state.head.commit]]);
  return warnOfPulls(context, await thenPush(context, upstream, warned), { pushed });
}

export const syncOperation: OperationDeclaration<'sync'> = {
  rehearse: rehearseSync,
  traits: () => ({ previewsWorkingFiles: false, movesSubmodules: true }),
};
