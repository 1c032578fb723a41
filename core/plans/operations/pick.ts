import type { CommitParts } from '../../git/rev-list';
import { resolveCommit } from '../../git/rev-parse';
import { requireCommit, requireSettled } from '../../journal/preconditions';
import { shortId } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { commandText, runGit } from '../commands';
import { headLabel, movingHead, type OperationOf, type Rehearsal, type Stage } from '../rehearsal';
import { Simulation } from '../simulation/simulation';
import { commentConfig, safeCommentCharacter } from './comments';

type Pick = OperationOf<'revert' | 'cherry-pick'>;

function subjectOf({ message }: CommitParts): string {
  return message.split('\n', 1)[0] ?? '';
}

function requireMainline(
  simulation: Simulation,
  { id, parents }: CommitParts,
  mainline: number | undefined,
): void {
  if (mainline === undefined ? parents.length <= 1 : mainline <= Math.max(parents.length, 1)) return;
  const choices = parents.map(
    (parent, index) => `${index + 1}: ${shortId(parent)} ${subjectOf(simulation.commit(parent))}`,
  );
  throw new Refusal(
    'invalid_argument',
    mainline === undefined
      ? msg`${shortId(id)} is a merge. Its parents are ${choices.join('; ')}`
      : msg`${shortId(id)} has no parent number ${mainline}.`,
    msg`Give mainline, the number of the parent to compare it with. That is usually 1.`,
  );
}

function summarize({ kind }: Pick, ids: readonly string[], branch: string): Message {
  const first = shortId(ids[0] ?? '');
  if (kind === 'revert') {
    return ids.length === 1
      ? msg`Revert ${first} on ${branch}`
      : msg`Revert ${ids.length} commits on ${branch}`;
  }
  return ids.length === 1
    ? msg`Cherry-pick ${first} onto ${branch}`
    : msg`Cherry-pick ${ids.length} commits onto ${branch}`;
}

/** A revert is a cherry-pick with the two sides of each commit swapped. */
export async function rehearsePick(stage: Stage, operation: Pick): Promise<Rehearsal> {
  const { repository, now, signal } = stage;
  const { kind, mainline } = operation;
  const head = requireCommit(now);
  requireSettled(now);
  const resolved = new Set<string>();
  for (const rev of operation.commits) resolved.add(await resolveCommit(repository, rev, signal));
  const ids = [...resolved];

  const simulation = await Simulation.start(stage, head, { replays: ids });
  const applied: string[] = [];
  const warnings: Message[] = [];
  for (const commit of ids.map((id) => simulation.commit(id))) {
    requireMainline(simulation, commit, mainline);
    const parentTree = simulation.parentTree(commit, mainline);
    const [base, theirs] = kind === 'revert' ? [commit.tree, parentTree] : [parentTree, commit.tree];
    const tree = await simulation.apply(commit.id, base, theirs);
    const isEmpty = simulation.hasConflicted ? base === theirs : tree === simulation.tip.tree;
    if (isEmpty) {
      warnings.push(msg`${shortId(commit.id)} would change nothing here, so it is left out.`);
      continue;
    }
    simulation.record(
      tree,
      [simulation.tip.id],
      kind === 'revert' ? { message: `Revert "${subjectOf(commit)}"` } : commit,
    );
    applied.push(commit.id);
  }

  const args = [kind, '--no-edit', ...(mainline ? ['--mainline', String(mainline)] : []), ...applied];
  const pause = {
    in: kind,
    commentCharacter: safeCommentCharacter(
      now,
      ids.map((id) => simulation.commit(id).message),
    ),
  };
  return {
    summary: summarize(operation, ids, headLabel(now)),
    commands: applied.length > 0 ? [commandText(args)] : [],
    ...movingHead(now, simulation.tip.id),
    ...(await simulation.finish()),
    dependsOn: ids,
    carries: 'all',
    pause,
    warnings,
    run: async (lock, options) =>
      applied.length > 0 && runGit(lock, args, { ...options, config: commentConfig(pause) }),
  };
}
