import { diffTrees } from '../../git/diff-tree';
import { msg } from '../../schemas/message';
import type { SyncStatus } from '../../schemas/plan';
import { Refusal } from '../../schemas/refusal';
import { commandText, runGit } from '../commands';
import { headLabel, movingHead, type OperationOf, type Rehearsal, type Stage } from '../rehearsal';
import { writtenPaths } from '../simulation/simulation';
import { branchSetting, defaultStrategy, findUpstream, type Upstream } from '../upstream';
import { rehearseMerge } from './merge';
import { requirePushTarget } from './push';
import { rehearseRebase } from './rebase';

export function rehearseIntegration(
  stage: Stage,
  { name, abandoned }: Upstream,
  strategy: SyncStatus['strategy'],
) {
  return strategy === 'rebase'
    ? rehearseRebase(stage, { onto: name }, abandoned)
    : rehearseMerge(stage, { source: name }, strategy === 'merge' ? '--ff' : '--ff-only');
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

/** Brings in what the last fetch found. It does not fetch, so that the card and the run see the same commits. */
export async function rehearseSync(
  stage: Stage,
  { strategy, push }: OperationOf<'sync'>,
): Promise<Rehearsal> {
  const { now } = stage;
  const branch = headLabel(now);
  const upstream = await findUpstream(stage);
  if (!upstream && !now.head.commit) {
    throw new Refusal(
      'not_found',
      msg`${branch} has no commits, and no remote branch of that name has been fetched.`,
      msg`Fetch, or switch to one of the remote's branches.`,
    );
  }
  if (!upstream) {
    throw new Refusal(
      'not_found',
      msg`${branch} follows no remote branch.`,
      msg`Publish it with a push, or fetch first.`,
    );
  }
  if (!now.head.commit) return rehearseFirstSync(stage, upstream);
  const chosen = strategy ?? defaultStrategy(now, upstream);
  const local = await rehearseIntegration(stage, upstream, chosen);
  const forced =
    chosen === 'rebase'
      ? msg`${upstream.name} was force-pushed. The commits that it dropped are left out of ${branch} too.`
      : msg`${upstream.name} was force-pushed. Merging brings back the commits that it dropped.`;
  const warnings = [...(upstream.abandoned ? [forced] : []), ...(local.warnings ?? [])];
  if (!push) return { ...local, warnings };

  const { remote, destination } = requirePushTarget(now);
  return {
    ...local,
    summary: msg`Sync ${branch} with ${upstream.name}, then push`,
    commands: [...local.commands, commandText(['push', remote, `HEAD:${destination}`])],
    pushes: 'afterwards',
    warnings,
    unforeseen: [
      ...(local.unforeseen ?? []),
      msg`The remote may have changed since the last fetch, and may decline the push.`,
    ],
  };
}
