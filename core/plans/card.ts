import { readText } from '../git/run';
import { versionOf } from '../journal/store';
import type { Scope } from '../journal/transaction';
import { refLabel, type WriteProgram } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import type { Card } from '../schemas/plan';
import { hasCode } from '../schemas/refusal';
import { isProtectedBranch, readTeamRules } from '../settings/team-rules';
import { listPrograms, programWarnings } from './card-programs';
import { type HistoryPreview, previewHistory } from './history-preview';
import { abridge } from './names';
import { rehearse } from './operations/table';
import type { Rehearsal, Stage } from './rehearsal';
import { type Stakes, weighStakes } from './stakes';
import type { Planned } from './stored-plan';
import { describeFollowing, movesSubmodules } from './submodules';
import { listUnforeseen } from './unforeseen';

const mostOutlineItems = 200;

/** A rehearsed operation: what a person is shown, and what it takes to run it. */
export interface Assessment {
  card: Card;
  rehearsal: Rehearsal;
  scope: Scope;
  /** The hooks and programs that the card names. */
  programs: WriteProgram[];
}

async function protectedBranchWarnings(
  { repository, now }: Stage,
  { refs = new Map() }: Rehearsal,
): Promise<Message[]> {
  try {
    const rules = await readTeamRules(repository);
    return [...refs]
      .filter(([name, id]) => now.refs.has(name) && now.refs.get(name) !== id)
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

function carryWarnings({ filesAtRisk, scope }: Stakes): Message[] {
  return scope.setAside && filesAtRisk.length > 0
    ? [msg`Untracked or ignored files stand where Git will write. Undo brings them back.`]
    : [];
}

function boundTo(stage: Stage, rehearsal: Rehearsal, stakes: Stakes, history: HistoryPreview): unknown {
  const { head, merge, operation, refs } = stage.now;
  const moved = [...(rehearsal.refs?.keys() ?? [])].map((name) => [name, refs.get(name)]);
  const losses = [history.droppedCommits, history.publishedCommits, stakes.filesAtRisk];
  return [head, merge, operation, moved, losses, rehearsal.dependsOn, rehearsal.commands, stakes.dependsOn];
}

/** Rehearses an operation and computes its card. It touches no ref, index or working file. */
export async function assess(stage: Stage, operation: Planned): Promise<Assessment> {
  const { repository, now, signal } = stage;
  const rehearsal = await rehearse(stage, operation);
  const result = (rehearsal.head ?? now.head).commit;
  const conflict = rehearsal.foresight?.conflict;
  const programs = listPrograms(stage, rehearsal);
  const fingerprints = programs.map(({ fingerprint }) => fingerprint);
  const [stakes, history, tree, protections, unforeseen] = await Promise.all([
    weighStakes(stage, rehearsal),
    previewHistory(stage, rehearsal),
    result && !conflict
      ? readText(repository, ['rev-parse', `${result}^{tree}`], { signal })
      : repository.emptyTree,
    protectedBranchWarnings(stage, rehearsal),
    listUnforeseen(stage, rehearsal, programs),
  ]);
  const { scope, dependsOn: _, ...files } = stakes;
  const card: Card = {
    summary: rehearsal.summary,
    commands: rehearsal.commands,
    undoable: rehearsal.pushes === undefined,
    version: versionOf([operation, boundTo(stage, rehearsal, stakes, history), ...fingerprints]),
    preview: {
      conflicts: conflict ? [conflict] : [],
      resultTree: conflict ? null : tree,
      ...history,
      ...files,
      ...(rehearsal.overwrites && { commitsToTake: rehearsal.overwrites.toTake }),
      outline: [...(rehearsal.outline ?? []), ...history.outline].map(({ text, items }) => ({
        text,
        items: abridge(items, mostOutlineItems),
      })),
      warnings: [
        ...protections,
        ...(rehearsal.warnings ?? []),
        ...history.warnings,
        ...carryWarnings(stakes),
        ...(movesSubmodules(now, operation) && !conflict ? await describeFollowing(stage, result) : []),
        ...programWarnings(stage, programs),
      ],
      unforeseen,
      diff:
        rehearsal.diff ??
        (result && !conflict && result !== now.head.commit ? { from: now.head.commit, to: result } : null),
    },
  };
  return { card, rehearsal, scope, programs };
}
