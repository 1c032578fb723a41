import { undo } from '../../core/journal/undo';
import { approvePlan } from '../../core/plans/approve';
import { proposePlan } from '../../core/plans/queue';
import type { Operation } from '../../core/schemas/operation';
import { openRepository } from '../../core/settings/trust';
import { listGitStarts } from '../../testing/git-starts';
import { diverge, makeDirty } from '../../testing/plans';
import type { Sandbox } from '../../testing/sandbox';
import type { Figure } from './benchmark';

const cases: [operation: Operation, isDirty: boolean][] = [
  [{ kind: 'create-branch', name: 'new' }, false],
  [{ kind: 'switch', branch: 'main' }, false],
  [{ kind: 'discard', paths: ['notes.txt'] }, true],
  [{ kind: 'reset', target: 'HEAD~', mode: 'hard' }, true],
  [{ kind: 'merge', source: 'main' }, false],
  [{ kind: 'rebase', onto: 'main' }, false],
  [{ kind: 'rebase', onto: 'main' }, true],
];

/** Counts how often one process starts Git to propose, approve and undo a plan. */
export async function* startsOfPlans(sandbox: Sandbox): AsyncGenerator<Figure> {
  for (const [index, [operation, isDirty]] of cases.entries()) {
    const { project } = diverge(sandbox.repository(`project-${index}`));
    if (isDirty) makeDirty(project);
    const repository = await openRepository(project.root);
    const starts = await listGitStarts(async () => {
      await approvePlan(repository, (await proposePlan(repository, { operation, origin: 'cli' })).id);
      await undo(repository, { kind: 'undo' });
    });
    const name = `${operation.kind}${isDirty ? ', with uncommitted work' : ''}`;
    yield { name, value: starts.length, unit: 'starts of Git' };
  }
}
