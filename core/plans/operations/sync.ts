import { diffTrees } from '../../git/commands/diff-tree';
import { isAncestor } from '../../git/commands/merge-base';
import { configValue, isOn } from '../../git/formats/config-entry';
import { findTrackingRef } from '../../git/formats/refspec';
import { readPullMessage } from '../../git/remotes/pull-message';
import type { Checkpoint } from '../../journal/checkpoint';
import { refLabel } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { commandText, runGit } from '../commands';
import { type PullStrategy, pullFastForward, pullMergeHandling, pullStrategy } from '../pull-settings';
import { branchSetting, findPushTarget, followedRefs, requirePushTarget, targetLabel } from '../push-target';
import { headLabel, movingHead, type OperationOf, type Rehearsal, type Stage } from '../rehearsal';
import { classifyRemoteCommits, commitsToTake, type RemoteCommits } from '../remote-commits';
import { writtenPaths } from '../simulation/simulation';
import { findUpstream, readTrackingRef, type Upstream } from '../upstream';
import { rehearseMerge } from './merge';
import { rehearsePick } from './pick';
import { rehearsePush, startFetching } from './push';
import { describePushSettings } from './push-notes';
import { rehearseRebase } from './rebase';

/** Does what `git pull` does once it has fetched. */
export async function rehearseIntegration(stage: Stage, upstream: Upstream, strategy: PullStrategy) {
  const { repository, now, signal } = stage;
  const { name, commit, abandoned } = upstream;
  const canFastForward = () => isAncestor(repository, now.head.commit ?? commit, commit, signal);
  if (strategy === 'ff-only' || (strategy === 'rebase' && (await canFastForward())))
    return rehearseMerge(stage, { source: name }, '--ff-only');
  if (strategy === 'rebase') {
    const updateRefs = isOn(configValue(now.config, 'rebase.updaterefs'));
    return rehearseRebase(
      stage,
      { onto: name, updateRefs },
      { abandoned, merges: await pullMergeHandling(now) },
    );
  }
  const [remote = '.', [ref = '']] = [branchSetting(now, 'remote'), followedRefs(now)];
  const message = await readPullMessage(repository, { remote, ref, commit }, signal);
  return rehearseMerge(stage, { source: name, message }, pullFastForward(now));
}

/** Whose the upstream's commits are, if this branch was rewritten since it was pushed there. */
export async function findRewrite(stage: Stage, upstream: Upstream): Promise<RemoteCommits | null> {
  const { repository, now, signal } = stage;
  const head = now.head.commit;
  if (!head || findPushTarget(now)?.trackingRef !== upstream.ref) return null;
  if (await isAncestor(repository, upstream.commit, head, signal)) return null;
  if (await isAncestor(repository, head, upstream.commit, signal)) return null;
  const commits = await classifyRemoteCommits(stage, head, upstream);
  return commits.rewritten ? commits : null;
}

/** Others' new commits are taken first, in a plan that can be undone. Then the old ones are replaced. */
async function rehearseAfterRewrite(
  stage: Stage,
  { name }: Upstream,
  rewrite: RemoteCommits,
  push: boolean | undefined,
): Promise<Rehearsal> {
  const branch = headLabel(stage.now);
  const commits = commitsToTake(rewrite);
  const cause = msg`You rewrote ${branch}, and ${name} still has its old commits.`;
  const taking = commits.length > 0 ? await rehearsePick(stage, { kind: 'cherry-pick', commits }) : null;
  // A pick has no command if the branch has all of those changes already.
  if (!taking?.commands.length) {
    if (push === false)
      throw new Refusal('invalid_state', cause, msg`There is nothing to pull. Force-push to replace them.`);
    const forced = await rehearsePush(stage, { force: true });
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

async function rehearseFirstSync(
  { repository, now, signal }: Stage,
  { name, commit }: Upstream,
): Promise<Rehearsal> {
  const following = branchSetting(now, 'merge') ? [] : [['branch', `--set-upstream-to=${name}`]];
  const commands = [['merge', '--ff-only', name], ...following];
  return {
    summary: msg`Fast-forward ${headLabel(now)} to ${name}`,
    commands: commands.map((args) => commandText(args)),
    ...movingHead(now, commit),
    dependsOn: commit,
    writes: writtenPaths(repository, await diffTrees(repository, null, commit, { signal })),
    carries: 'all',
    async run(lock, options) {
      for (const args of commands) await runGit(lock, args, options);
    },
  };
}

function noUpstream(now: Checkpoint): Refusal {
  const [branch, remote, [followed]] = [headLabel(now), branchSetting(now, 'remote'), followedRefs(now)];
  if (!now.head.commit) {
    return new Refusal(
      'not_found',
      msg`${branch} has no commits, and no remote branch of that name has been fetched.`,
      msg`Fetch, or switch to one of the remote's branches.`,
    );
  }
  if (
    remote &&
    followed &&
    configValue(now.config, `remote.${remote}.url`) &&
    !findTrackingRef(now.config, remote, followed)
  ) {
    return new Refusal(
      'not_found',
      msg`${branch} follows ${refLabel(followed)} on ${remote}, which this clone does not fetch.`,
      msg`Run "${commandText(startFetching(remote, followed))}", fetch, and look at what arrived.`,
    );
  }
  return new Refusal(
    'not_found',
    msg`${branch} follows no remote branch.`,
    msg`Publish it with a push, or fetch first.`,
  );
}

async function thenPush(stage: Stage, upstream: Upstream, local: Rehearsal): Promise<Rehearsal> {
  const { repository, now, signal } = stage;
  const target = requirePushTarget(now);
  const { remote, source, destination, trackingRef, force } = target;
  const seen = trackingRef && trackingRef !== upstream.ref && (await readTrackingRef(stage, trackingRef));
  const result = local.head?.commit;
  // A refspec with `+` would force the push, and only a push's own card says what that removes.
  if ((force && !trackingRef) || (seen && result && !(await isAncestor(repository, seen, result, signal)))) {
    throw new Refusal(
      'push_rejected',
      msg`After the sync, only a forced push could update ${targetLabel(target)}.`,
      msg`Sync without pushing, and then push.`,
    );
  }
  const { flags, warnings, unforeseen } = await describePushSettings(stage, target);
  return {
    ...local,
    summary: msg`Sync ${headLabel(now)} with ${upstream.name}, then push`,
    commands: [...local.commands, commandText(['push', ...flags, remote, `${source}:${destination}`])],
    pushes: 'afterwards',
    warnings: [...(local.warnings ?? []), ...warnings],
    unforeseen: [...(local.unforeseen ?? []), ...unforeseen],
  };
}

/** Brings in what the last fetch found. It does not fetch, so that the card and the run see the same commits. */
export async function rehearseSync(
  stage: Stage,
  { strategy, push }: OperationOf<'sync'>,
): Promise<Rehearsal> {
  const { now } = stage;
  const branch = headLabel(now);
  const upstream = await findUpstream(stage);
  if (!upstream) throw noUpstream(now);
  if (followedRefs(now).length > 1) {
    throw new Refusal(
      'invalid_state',
      msg`${branch} follows more than one branch.`,
      msg`Merge them one at a time.`,
    );
  }
  if (!now.head.commit) return rehearseFirstSync(stage, upstream);
  const rewrite = await findRewrite(stage, upstream);
  if (rewrite && !strategy) return rehearseAfterRewrite(stage, upstream, rewrite, push);

  const chosen = strategy ?? pullStrategy(now, upstream);
  const local = await rehearseIntegration(stage, upstream, chosen);
  const warnings: Message[] = [];
  if (rewrite)
    warnings.push(msg`You rewrote ${branch}, and this brings its old commits back from ${upstream.name}.`);
  if (upstream.abandoned) {
    warnings.push(
      chosen === 'rebase'
        ? msg`${upstream.name} was force-pushed. The commits that it dropped are left out of ${branch} too.`
        : msg`${upstream.name} was force-pushed. Merging brings back the commits that it dropped.`,
    );
  }
  const warned = { ...local, warnings: [...warnings, ...(local.warnings ?? [])] };
  return push ? thenPush(stage, upstream, warned) : warned;
}
