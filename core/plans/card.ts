import { readTreeId } from '../git/commands/rev-parse';
import type { RepositoryContext } from '../journal/repository-state';
import { versionOf } from '../journal/store';
import type { Scope } from '../journal/transaction';
import { refLabel, type WriteProgram } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import type { BreakCheck, Card } from '../schemas/plan';
import { hasCode } from '../schemas/refusal';
import { isProtectedBranch, readTeamRules } from '../settings/team-rules';
import { listPrograms, programWarnings } from './card-programs';
import { type HistoryPreview, previewHistory } from './history-preview';
import { abridge } from './names';
import { declarationOf } from './operations/table';
import type { Rehearsal } from './rehearsal';
import type { PlanOperation } from './stored-plan';
import { describeSubmoduleMoves, submodulesFollow } from './submodules';
import { listUnforeseen } from './unforeseen';
import { findWorkAtRisk, type WorkAtRisk } from './work-at-risk';

const mostOutlineItems = 200;

/** An operation that has been rehearsed, with the card to show and everything that is needed to run it. */
export interface PreparedPlan {
  card: Card;
  rehearsal: Rehearsal;
  scope: Scope;
  /** The hooks and programs that the card names. */
  programs: WriteProgram[];
}

async function protectedBranchWarnings(
  { repository, state }: RepositoryContext,
  { refs = new Map() }: Rehearsal,
): Promise<Message[]> {
  const moved = [...refs].filter(([name, id]) => state.refs.has(name) && state.refs.get(name) !== id);
  if (moved.length === 0) return [];
  try {
    const rules = await readTeamRules(repository);
    return moved
      .map(([name]) =>
        name.startsWith('refs/remotes/') ? refLabel(name).replace(/^[^/]+\//, '') : refLabel(name),
      )
      .filter((branch, index, all) => all.indexOf(branch) === index && isProtectedBranch(rules, branch))
      .map((branch) => msg`${branch} is a protected branch in gitmanager.yaml.`);
  } catch (error) {
    if (!hasCode(error, 'invalid_settings')) throw error;
    return [msg`gitmanager.yaml has a mistake, so protected branches were not checked.`];
  }
}

function carryWarnings({ filesAtRisk, scope }: WorkAtRisk): Message[] {
  return scope.setAside && filesAtRisk.length > 0
    ? [msg`Untracked or ignored files stand where Git will write. Undo brings them back.`]
    : [];
}

/**
 * Says what is known of broken code without the code graph. A result that has the files of an existing commit, as after
 * a fast-forward, breaks nothing by merging. Otherwise the card's `mergeSteps` are for `core/breaks` to check.
 */
function breaksBeforeCheck({ simulated }: Rehearsal): BreakCheck {
  if (simulated?.mergeSteps?.length === 0 && !simulated.conflict)
    return { breaks: [], breaksNotChecked: [], verdicts: [] };
  const reason = simulated?.mergeSteps
    ? msg`The code is checked only when one pending plan is proposed or shown.`
    : msg`This plan merges nothing, so its code is not checked.`;
  return { breaks: null, breaksNotChecked: [reason], verdicts: [] };
}

/** Lists the facts that go into a card's version. The plan is stale once one of them changes. */
function listDependencies(
  context: RepositoryContext,
  rehearsal: Rehearsal,
  risk: WorkAtRisk,
  history: HistoryPreview,
): unknown {
  const { head, merge, operation, refs } = context.state;
  const moved = [...(rehearsal.refs?.keys() ?? [])].map((name) => [name, refs.get(name)]);
  const losses = [history.droppedCommits, history.publishedCommits, risk.filesAtRisk];
  return [head, merge, operation, moved, losses, rehearsal.dependsOn, rehearsal.commands, risk.dependsOn];
}

/** Rehearses an operation and computes its card. It changes no ref, index or working file. */
export async function preparePlan(
  context: RepositoryContext,
  operation: PlanOperation,
): Promise<PreparedPlan> {
  const { repository, state, signal } = context;
  const rehearsal = await declarationOf(operation).rehearse(context, operation);
  const result = (rehearsal.head ?? state.head).commit;
  const conflict = rehearsal.simulated?.conflict;
  const programs = listPrograms(context, rehearsal);
  const fingerprints = programs.map(({ fingerprint }) => fingerprint);
  const [risk, history, tree, protections, unforeseen] = await Promise.all([
    findWorkAtRisk(context, rehearsal),
    previewHistory(context, rehearsal),
    result && !conflict ? readTreeId(repository, result, signal) : repository.emptyTree,
    protectedBranchWarnings(context, rehearsal),
    listUnforeseen(context, rehearsal, programs),
  ]);
  const { scope, dependsOn: _, ...files } = risk;
  const card: Card = {
    summary: rehearsal.summary,
    commands: rehearsal.commands,
    undoable: rehearsal.pushMode === undefined,
    version: versionOf([operation, listDependencies(context, rehearsal, risk, history), ...fingerprints]),
    mergeSteps: rehearsal.simulated?.mergeSteps ?? [],
    ...(rehearsal.editsInPlace && { editsInPlace: rehearsal.editsInPlace }),
    preview: {
      conflicts: conflict ? [conflict] : [],
      ...breaksBeforeCheck(rehearsal),
      resultTree: conflict ? null : tree,
      ...history,
      ...files,
      ...(rehearsal.forcePush && { commitsToTake: rehearsal.forcePush.toTake }),
      outline: [...(rehearsal.outline ?? []), ...history.outline].map(({ text, items }) => ({
        text,
        items: abridge(items, mostOutlineItems),
      })),
      warnings: [
        ...protections,
        ...(rehearsal.warnings ?? []),
        ...history.warnings,
        ...carryWarnings(risk),
        ...(submodulesFollow(state, operation) && !conflict
          ? await describeSubmoduleMoves(context, result)
          : []),
        ...programWarnings(context, programs),
      ],
      unforeseen,
      diff:
        rehearsal.diff ??
        (result && !conflict && result !== state.head.commit
          ? { from: state.head.commit, to: result }
          : null),
    },
  };
  return { card, rehearsal, scope, programs };
}
