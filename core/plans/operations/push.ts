import { isValidRefName } from '../../git/commands/check-ref-format';
import { describeCommits } from '../../git/commands/log';
import { isAncestor } from '../../git/commands/merge-base';
import { listCommitIds } from '../../git/commands/rev-list';
import { findCommit } from '../../git/commands/rev-parse';
import { configValue, isOn } from '../../git/formats/config-entry';
import { findTrackingRef, listRefspecs } from '../../git/formats/refspec';
import type { WriteLock } from '../../git/lock';
import { pushRef, readRemoteRef } from '../../git/remotes/push';
import { writeGit } from '../../git/run';
import { requireCommit } from '../../journal/preconditions';
import {
  type RepositoryContext,
  type RepositoryState,
  readRepositoryState,
} from '../../journal/repository-state';
import type { Transaction } from '../../journal/transaction';
import { describeOutdated, findStacks } from '../../rewrite/stacks';
import { refLabel } from '../../schemas/git';
import { english, type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { commandText } from '../commands';
import { abridge, commitItem } from '../names';
import {
  branchSetting,
  findPushTarget,
  followedRefs,
  onBranch,
  type PushTarget,
  requirePushTarget,
  targetLabel,
} from '../push-target';
import { warnOfPulls } from '../push-warnings';
import { headLabel, type OperationOf, type Rehearsal, type RunOptions } from '../rehearsal';
import {
  classifyRemoteCommits,
  commitsToTake,
  describeRemovedWork,
  readBranchReflogs,
} from '../remote-commits';
import { readTrackingRef } from '../upstream';
import type { OperationDeclaration } from './declaration';
import { describePushSettings, otherAddresses } from './push-notes';

const mostCommitsNamed = 60;

/**
 * Returns the command that makes a single-branch clone fetch one more branch. It adds a pattern, because a plain
 * name would make every fetch fail once that branch is deleted from the remote.
 */
export function fetchBranchCommand(remote: string, ref: string): string[] {
  return ['remote', 'set-branches', '--add', '--', remote, `${refLabel(ref)}*`];
}

/** Whether the push target will be the branch's upstream, yet is not fetched. Git can track only a fetched branch. */
function followsUnfetched(state: RepositoryState, { remote, destination }: PushTarget): boolean {
  const [followed] = followedRefs(state);
  return (
    destination.startsWith('refs/heads/') &&
    (!followed || (followed === destination && branchSetting(state, 'remote') === remote)) &&
    !findTrackingRef(state.config, remote, destination) &&
    !listRefspecs(state.config, remote, 'fetch').some(({ negative }) => negative)
  );
}

async function wasEverOnBranch(context: RepositoryContext, commit: string): Promise<boolean> {
  const { repository, signal } = context;
  if (!(await findCommit(repository, commit, signal))) return false;
  const { formerTips } = await readBranchReflogs(context, null);
  return (
    (await listCommitIds(repository, { tips: [commit], without: formerTips, flags: ['-1'] }, signal))
      .length === 0
  );
}

/**
 * Returns the lease for a forced push with no remote-tracking ref. It may only replace a commit that this branch
 * once had.
 */
async function leaseOwnCommit(
  lock: WriteLock,
  state: RepositoryState,
  target: PushTarget,
  options: RunOptions,
) {
  const found = await readRemoteRef(lock, target, options);
  const context = { repository: lock.repository, state, signal: options.signal };
  if (found === null || (await wasEverOnBranch(context, found))) return found;
  const command = commandText(
    target.destination.startsWith('refs/heads/')
      ? fetchBranchCommand(target.remote, target.destination)
      : [
          'config',
          '--add',
          `remote.${target.remote}.fetch`,
          `+${target.destination}:refs/remotes/${targetLabel(target)}`,
        ],
  );
  throw new Refusal(
    'push_rejected',
    msg`${targetLabel(target)} has commits that you never had, and this clone does not fetch it.`,
    msg`Run "${command}", fetch, and look at what arrived.`,
  );
}

async function requireValidName({ repository }: RepositoryContext, ref: string): Promise<void> {
  if (await isValidRefName(repository, ref)) return;
  throw new Refusal('invalid_argument', msg`${ref} cannot be pushed.`, msg`Check the name, and try again.`);
}

async function rehearseOverwrite(
  context: RepositoryContext,
  head: string,
  remote: { ref: string; commit: string },
) {
  const label = refLabel(remote.ref);
  const removed = await classifyRemoteCommits(context, head, remote);
  const mustInclude = isOn(configValue(context.state.config, 'push.useforceifincludes'));
  if (mustInclude && !(await wasEverOnBranch(context, remote.commit))) {
    throw new Refusal(
      'push_rejected',
      msg`${label} has commits that ${headLabel(context.state)} never had, and push.useForceIfIncludes forbids replacing them.`,
      msg`Rebase onto ${label} or merge it first.`,
    );
  }
  const toTake = commitsToTake(removed);
  const items = [...removed.copied].map(([id, subject]) => commitItem(id, subject));
  return {
    forcePush: { copied: new Set(removed.copied.keys()), toTake },
    outline:
      items.length > 0
        ? [{ text: msg`These commits on ${label} are replaced by your copies of them`, items }]
        : [],
    warnings: [
      ...describeRemovedWork(removed),
      ...(toTake.length > 0
        ? [msg`To keep that work, take it first: cherry-pick it, and then push again.`]
        : []),
    ],
  };
}

/** Lists the commits that a push sends: those that the target lacks, or for a new branch those that its remote lacks. */
async function outlineSent(context: RepositoryContext, head: string, remote: string, seen: string | null) {
  const { repository, state, signal } = context;
  const fetched = [...state.refs].flatMap(([name, id]) =>
    name.startsWith(`refs/remotes/${remote}/`) ? id : [],
  );
  const ids = await listCommitIds(repository, { tips: [head], without: seen ? [seen] : fetched }, signal);
  if (ids.length === 0) return [];
  const named = await describeCommits(repository, ids.slice(0, mostCommitsNamed), signal);
  const items = named.map(({ id, subject }) => commitItem(id, subject));
  const text = ids.length === 1 ? msg`Send 1 commit` : msg`Send ${ids.length} commits`;
  return [{ text, items: abridge(items, mostCommitsNamed, ids.length) }];
}

/** A push changes nothing locally that could be rolled back, so after a sync it needs the lock but no transaction. */
interface PushRehearsal extends Rehearsal {
  run(lock: WriteLock, options: RunOptions): Promise<void>;
}

export async function rehearsePush(
  context: RepositoryContext,
  operation: Omit<OperationOf<'push'>, 'kind' | 'branches'>,
  isCheckedOut = true,
): Promise<PushRehearsal> {
  const { repository, state, signal } = context;
  const head = requireCommit(state);
  const target = requirePushTarget(state, operation);
  const { remote, destination, trackingRef } = target;
  // A refspec may say `HEAD`, which to Git is the branch that is really checked out.
  const source = isCheckedOut ? target.source : (state.head.ref ?? target.source);
  if (operation.to !== undefined) await requireValidName(context, destination);
  const [branch, label] = [headLabel(state), targetLabel(target)];
  const force = operation.force === true || target.force;
  const seen = trackingRef && (await readTrackingRef(context, trackingRef));
  const diverges = seen !== null && !(await isAncestor(repository, seen, head, signal));
  // What was fetched from one address proves nothing about another, so in that case Git decides.
  if (diverges && !force && otherAddresses(state, remote).length === 0) {
    throw new Refusal(
      'push_rejected',
      msg`${label} has commits that ${branch} does not have.`,
      isCheckedOut
        ? msg`Sync first, or force the push to replace them.`
        : msg`Switch to ${branch} and sync it, or force the push to replace them.`,
    );
  }
  const overwrite =
    diverges && force && trackingRef
      ? await rehearseOverwrite(context, head, { ref: trackingRef, commit: seen })
      : null;
  const settings = await describePushSettings(context, target);
  const forcesUnfetched = force && !trackingRef;
  const isBranch = destination.startsWith('refs/heads/');
  const setUpstream = isBranch && followedRefs(state).length === 0 ? branch : undefined;
  const fetching = followsUnfetched(state, target) ? [fetchBranchCommand(remote, destination)] : [];
  const flags = [
    // The lease is the commit on the card, never the tracking ref, which a fetch can move before the approval.
    ...(force ? [`--force-with-lease=${destination}${forcesUnfetched ? '' : `:${seen ?? ''}`}`] : []),
    ...(setUpstream ? ['--set-upstream'] : []),
    ...settings.flags,
  ];
  const isNew = isBranch && !seen && (trackingRef !== null || setUpstream !== undefined);
  const movesTrackingRef = trackingRef?.startsWith('refs/remotes/') && (force || !diverges);
  return {
    summary:
      overwrite || (forcesUnfetched && !isNew)
        ? msg`Force-push ${branch} to ${label}`
        : isNew && destination === state.head.ref
          ? msg`Publish ${branch} to ${remote}`
          : msg`Push ${branch} to ${label}`,
    commands: [...fetching, ['push', ...flags, remote, `${source}:${destination}`]].map((args) =>
      commandText(args),
    ),
    refs: new Map(trackingRef && movesTrackingRef ? [[trackingRef, head]] : []),
    dependsOn: [seen, settings.warnings, ...(isCheckedOut ? [] : [head])],
    pushMode: 'only',
    ...overwrite,
    outline: [...(await outlineSent(context, head, remote, seen)), ...(overwrite?.outline ?? [])],
    warnings: [
      ...(overwrite?.warnings ?? []),
      ...(seen === head ? [msg`${label} already has all of ${branch}, so nothing changes.`] : []),
      ...(forcesUnfetched
        ? [msg`This clone does not fetch ${label}. It is replaced only if ${branch} once had all of it.`]
        : []),
      ...settings.warnings,
    ],
    unforeseen: settings.unforeseen,
    async run(lock, options) {
      const lease = forcesUnfetched
        ? await leaseOwnCommit(lock, state, target, options)
        : force
          ? seen
          : undefined;
      // Git updates a remote-tracking ref only if a fetch refspec covers it when the push starts.
      const config =
        fetching.length > 0 ? { [`remote.${remote}.fetch`]: `+${destination}:refs/remotes/${label}` } : {};
      await pushRef(
        lock,
        { remote, source, sourceId: head, destination, lease, setUpstream },
        { ...options, config },
      );
      for (const args of fetching) await writeGit(lock, args);
    },
  };
}

/** Rehearses a push of the current branch, or of each of `branches` in turn. */
async function rehearsePushes(
  context: RepositoryContext,
  { branches, ...operation }: OperationOf<'push'>,
): Promise<PushRehearsal> {
  if (!branches) return rehearsePush(context, operation);
  const names = [...new Set(branches)];
  if (names.length > 1 && operation.to !== undefined) {
    throw new Refusal(
      'invalid_argument',
      msg`Several branches cannot be pushed to one name.`,
      msg`Leave out "to", or push them one at a time.`,
    );
  }
  const pushes: PushRehearsal[] = [];
  for (const name of names) {
    const state = onBranch(context.state, name);
    pushes.push(
      await rehearsePush({ ...context, state }, operation, state.head.ref === context.state.head.ref),
    );
  }
  if (pushes[0] && pushes.length === 1) return pushes[0];
  const stacks = await findStacks(
    context,
    (refs) => refs.filter((ref) => names.includes(refLabel(ref))).length > 1,
  );
  const outdated = stacks
    .flatMap((stack) => stack.branches)
    .filter(({ name, needsRestack }) => needsRestack && names.includes(name));
  const forced = pushes.flatMap(({ forcePush }) => forcePush ?? []);
  const distinct = (messages: Message[]) => [...new Map(messages.map((one) => [english(one), one])).values()];
  return {
    summary: msg`Push ${pushes.length} branches`,
    outline: pushes.flatMap(({ summary, outline = [] }) => [{ text: summary, items: [] }, ...outline]),
    commands: pushes.flatMap(({ commands }) => commands),
    refs: new Map(pushes.flatMap(({ refs = [] }) => [...refs])),
    dependsOn: pushes.map(({ dependsOn }) => dependsOn),
    pushMode: 'only',
    ...(forced.length > 0 && {
      forcePush: {
        copied: new Set(forced.flatMap(({ copied }) => [...copied])),
        toTake: forced.flatMap(({ toTake }) => toTake),
      },
    }),
    warnings: [
      ...outdated.map(({ name }) => describeOutdated(name)),
      ...distinct(pushes.flatMap(({ warnings = [] }) => warnings)),
    ],
    unforeseen: [
      ...distinct(pushes.flatMap(({ unforeseen = [] }) => unforeseen)),
      msg`The branches are pushed one after another. If one fails, those before it stay pushed.`,
    ],
    async run(lock, options) {
      for (const push of pushes) await push.run(lock, options);
    },
  };
}

/** If the remote accepted the push before the crash, pushing again sends nothing and only sets the upstream. */
async function finishAcceptedPush(
  transaction: Transaction,
  operation: OperationOf<'push'>,
  options: RunOptions,
): Promise<boolean> {
  const { repository, snapshot } = transaction;
  const state = await readRepositoryState(repository);
  const isAccepted = (on: RepositoryState) => {
    const trackingRef = findPushTarget(on, operation)?.trackingRef ?? '';
    const pushed = state.refs.get(trackingRef);
    const approved = operation.branches ? snapshot.declared.refs.get(trackingRef) : snapshot.head.commit;
    return pushed === approved && pushed === on.head.commit;
  };
  if (!(operation.branches?.map((name) => onBranch(state, name)) ?? [state]).every(isAccepted)) return false;
  await (await rehearsePushes({ repository, state }, { ...operation, force: false })).run(
    transaction,
    options,
  );
  return true;
}

export const pushOperation: OperationDeclaration<'push'> = {
  rehearse: async (context, operation) =>
    warnOfPulls(context, await rehearsePushes(context, operation), { retargeted: operation.retargeted }),
  traits: ({ force }) => ({ previewsWorkingFiles: false, alwaysNeedsCard: force === true }),
  finishInterrupted: finishAcceptedPush,
};
