import { expect, test } from 'vitest';
import { outcomeOf } from '../../testing/differential/plain-git';
import { sandbox } from '../../testing/isolate';
import { randomMerging } from '../../testing/random-operation';
import { Dice, growHistory, scatterWork, seeds } from '../../testing/random-project';
import type { Operation } from '../schemas/operation';
import { openRepository } from '../settings/trust';
import { approvePlan } from './approve';
import { proposePlan } from './queue';

/** Where there is a plain command for it, Git runs that, so that nothing of ours is on both sides. */
function plainCommand(operation: Operation, hasMerge: boolean): string[] | null {
  if (operation.kind === 'merge') return ['merge', operation.source];
  return operation.kind === 'rebase' && !operation.steps && !hasMerge ? ['rebase', operation.onto] : null;
}

test.each(seeds(20))('Git does what the rehearsal predicted: seed %i', async (seed) => {
  const [project, dice] = [sandbox.repository('project', '--template='), new Dice(seed)];
  const { hasMerge } = growHistory(project, dice);
  const operation = randomMerging(project, dice);
  const command = plainCommand(operation, hasMerge);
  if (!command) scatterWork(project, dice);
  const repository = await openRepository(project.root);

  const { id, preview } = await proposePlan(repository, { operation, origin: 'cli' });

  if (!command)
    expect((await approvePlan(repository, id)).conflictedWork).toHaveLength(preview.carryConflicts.length);
  else if (preview.resultTree) project.git(...command);
  else project.gitStops(...command);
  const { resultTree, conflicts } = preview;
  expect(outcomeOf(project), JSON.stringify(operation)).toEqual({ resultTree, conflicts });
});
