import { isAncestor } from '../../git/merge-base';
import { pushRef } from '../../git/push';
import type { Checkpoint } from '../../journal/checkpoint';
import { requireCommit } from '../../journal/preconditions';
import { refLabel } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { commandText } from '../commands';
import { headLabel, type OperationOf, type Rehearsal, type Stage } from '../rehearsal';
import { findPushTarget, type PushTarget } from '../upstream';

export function requirePushTarget(now: Checkpoint, chosen?: string): PushTarget {
  if (!now.head.ref) {
    throw new Refusal(
      'invalid_state',
      msg`HEAD is not on a branch.`,
      msg`Create a branch here, or switch to one.`,
    );
  }
  const target = findPushTarget(now, chosen);
  if (target) return target;
  throw new Refusal(
    'not_found',
    msg`${headLabel(now)} has no remote to be pushed to.`,
    msg`Add a remote, or name one.`,
  );
}

export async function rehearsePush(
  { repository, now, signal }: Stage,
  operation: Omit<OperationOf<'push'>, 'kind'>,
): Promise<Rehearsal> {
  const source = requireCommit(now);
  const { remote, destination, trackingRef } = requirePushTarget(now, operation.remote);
  const [branch, label] = [headLabel(now), refLabel(trackingRef)];
  const seen = now.refs.get(trackingRef) ?? null;
  const overwrites = seen !== null && !(await isAncestor(repository, seen, source, signal));
  if (overwrites && !operation.force) {
    throw new Refusal(
      'push_rejected',
      msg`${label} has commits that ${branch} does not have.`,
      msg`Sync first, or force the push to replace them.`,
    );
  }
  // The lease is the commit on the card, never the tracking ref, which a fetch can move before the approval.
  const lease = operation.force ? seen : undefined;
  const setUpstream = now.upstreams.has(now.head.ref ?? '') ? undefined : branch;
  const flags = [
    ...(lease === undefined ? [] : [`--force-with-lease=${destination}:${lease ?? ''}`]),
    ...(setUpstream ? ['--set-upstream'] : []),
  ];
  return {
    summary: overwrites
      ? msg`Force-push ${branch} to ${label}`
      : seen
        ? msg`Push ${branch} to ${label}`
        : msg`Publish ${branch} to ${remote}`,
    commands: [commandText(['push', ...flags, remote, `${source}:${destination}`])],
    refs: new Map([[trackingRef, source]]),
    dependsOn: [remote, destination],
    pushes: 'only',
    warnings: seen === source ? [msg`${label} already has all of ${branch}, so nothing changes.`] : [],
    unforeseen: [msg`The remote may have changed since the last fetch, and may decline the push.`],
    run: (lock, options) => pushRef(lock, { remote, source, destination, lease, setUpstream }, options),
  };
}
