import type { CommitParts } from '../../git/commands/rev-list';
import { resolveCommit } from '../../git/commands/rev-parse';
import { requireParents } from '../../git/commands/shallow';
import { configFlag } from '../../git/formats/config-entry';
import { keepsOnlyOurs } from '../../git/merging/method';
import { requireSupportedGit } from '../../git/version';
import { requireCommit, requireNothingInProgress } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { shortId } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { commandText, runGit } from '../commands';
import { commitItem, quoteCommit, subjectOf } from '../names';
import { headLabel, moveHeadTo, type OperationOf, type Rehearsal } from '../rehearsal';
import { Simulation } from '../simulation';
import { commentConfig, safeCommentCharacter, withoutStrippedLines } from './comments';
import type { OperationDeclaration } from './declaration';
import { oursWarning, readPickMethod } from './merge-settings';

type PickOperation = OperationOf<'revert' | 'cherry-pick'>;

function requireMainline(
  simulation: Simulation,
  { id, parents }: CommitParts,
  mainline: number | undefined,
): void {
  if (mainline === undefined ? parents.length <= 1 : mainline <= Math.max(parents.length, 1)) return;
  const choices = parents.map(
    (parent, index) => `${index + 1}: ${commitItem(parent, simulation.commit(parent).message)}`,
  );
  throw new Refusal(
    'invalid_argument',
    mainline === undefined
      ? msg`${shortId(id)} is a merge. Its parents are ${choices.join('; ')}`
      : msg`${shortId(id)} has no parent number ${mainline}.`,
    msg`Give mainline, the number of the parent to compare it with. That is usually 1.`,
  );
}

function summarize({ kind }: PickOperation, commits: readonly CommitParts[], branch: string): Message {
  const [first, ...others] = commits.map(({ id, message }) => quoteCommit(id, message));
  const isOne = first !== undefined && others.length === 0;
  if (kind === 'revert')
    return isOne ? msg`Revert ${first} on ${branch}` : msg`Revert ${commits.length} commits on ${branch}`;
  return isOne
    ? msg`Cherry-pick ${first} onto ${branch}`
    : msg`Cherry-pick ${commits.length} commits onto ${branch}`;
}

/** Returns the subject that Git gives a revert, unless `revert.reference` is set. */
async function revertSubject({ message }: CommitParts): Promise<string> {
  const subject = subjectOf(message);
  const reapplies = /^Revert "(?!Revert ")/.test(subject) && (await requireSupportedGit()).atLeast(2, 43);
  return reapplies ? subject.replace('Revert', 'Reapply') : `Revert "${subject}"`;
}

/** Rehearses a cherry-pick, or a revert, which is a cherry-pick with the two sides of each commit swapped. */
export async function rehearsePick(context: RepositoryContext, operation: PickOperation): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const { kind, mainline } = operation;
  const reverts = kind === 'revert';
  const head = requireCommit(state);
  requireNothingInProgress(state);
  const resolved = new Set<string>();
  for (const rev of operation.commits) resolved.add(await resolveCommit(repository, rev, signal));
  const ids = [...resolved];
  await requireParents(repository, ids, signal);

  const method = await readPickMethod(state, reverts ? 'revert' : 'pick');
  const simulation = await Simulation.start(context, head, { replays: ids, method });
  const commits = ids.map((id) => simulation.commit(id));
  const applied: CommitParts[] = [];
  const warnings: Message[] = keepsOnlyOurs(method) ? [oursWarning()] : [];
  for (const commit of commits) {
    requireMainline(simulation, commit, mainline);
    const parentTree = simulation.parentTree(commit, mainline);
    const [base, theirs] = reverts ? [commit.tree, parentTree] : [parentTree, commit.tree];
    const tree = await simulation.apply(commit.id, base, theirs);
    const isEmpty = simulation.hasConflicted ? base === theirs : tree === simulation.tip.tree;
    if (isEmpty) {
      warnings.push(
        msg`${quoteCommit(commit.id, commit.message)} would change nothing here, so it is left out.`,
      );
      continue;
    }
    const other = reverts ? (commit.parents[(mainline ?? 1) - 1] ?? repository.emptyTree) : commit.id;
    const parts = reverts ? { message: await revertSubject(commit) } : commit;
    simulation.record(tree, [simulation.tip.id], parts, { other, commit: commit.id });
    applied.push(commit);
  }
  if (reverts && applied.length > 0 && configFlag(state.config, 'revert.reference'))
    warnings.push(
      msg`revert.reference is set, so Git leaves the subject for you to write. Reword it afterwards.`,
    );

  const args = [
    kind,
    '--no-edit',
    ...(mainline ? ['--mainline', String(mainline)] : []),
    ...applied.map(({ id }) => id),
  ];
  const messages = reverts ? [] : applied.map(({ message }) => message);
  const pause = { in: kind, commentCharacter: await safeCommentCharacter(state, messages) };
  const text = reverts ? msg`Revert these commits, in this order` : msg`Copy these commits, in this order`;
  return {
    summary: summarize(operation, commits, headLabel(state)),
    outline:
      commits.length > 1 && applied.length > 0
        ? [{ text, items: applied.map(({ id, message }) => commitItem(id, message)) }]
        : [],
    commands: applied.length > 0 ? [commandText(args)] : [],
    ...moveHeadTo(state, simulation.tip.id),
    ...(await simulation.finish()),
    dependsOn: [ids, method.strategies, method.options],
    setsAside: 'all',
    pause,
    warnings: [...warnings, ...(await withoutStrippedLines(state, messages)).warnings],
    run: async (lock, options) =>
      applied.length > 0 && runGit(lock, args, { ...options, config: reverts ? {} : commentConfig(pause) }),
  };
}

export const pickOperation = {
  rehearse: rehearsePick,
  traits: () => ({ previewsWorkingFiles: false }),
} satisfies OperationDeclaration<'cherry-pick' | 'revert'>;
