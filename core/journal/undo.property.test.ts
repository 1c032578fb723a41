import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { pruneEverything, stateOf } from '../../testing/plans';
import { randomOperation } from '../../testing/random-operation';
import { Dice, growHistory, scatterWork, seeds } from '../../testing/random-project';
import type { TestRepository } from '../../testing/sandbox';
import type { Repository } from '../git/repository';
import { approvePlan } from '../plans/approve';
import { proposePlan } from '../plans/queue';
import { resumePlan } from '../plans/resume';
import type { Plan } from '../schemas/plan';
import { hasCode } from '../schemas/refusal';
import { openRepository } from '../settings/trust';
import { readJournal } from './timeline';
import { undo } from './undo';

const notApplicable = ['not_found', 'invalid_argument', 'invalid_state', 'conflict'];

async function proposeSome(project: TestRepository, repository: Repository, dice: Dice): Promise<Plan> {
  for (;;) {
    try {
      return await proposePlan(repository, { operation: randomOperation(project, dice), origin: 'cli' });
    } catch (error) {
      if (!hasCode(error, ...notApplicable)) throw error;
    }
  }
}

async function runToItsEnd(project: TestRepository, repository: Repository, dice: Dice, proposed: Plan) {
  let plan = await approvePlan(repository, proposed.id);
  while (plan.state === 'paused') {
    const canSkip = plan.commands[0]?.startsWith('git merge') === false;
    const action = dice.pick(['abort', 'continue', canSkip ? 'skip' : 'continue'] as const);
    if (action === 'continue')
      project.gitBytes(
        ['update-index', '--add', '--remove', '-z', '--stdin'],
        plan.stop?.paths.map((path) => `${path}\0`).join(''),
      );
    plan = await resumePlan(repository, plan.id, action);
  }
}

/** These conflict so that Git moves a side to a new name, which is then committed. */
const movedSideSeeds = [162, 168];
/** This stashes a file that has changed places with a folder. */
const swappedFolderSeed = 448;

test.each([...new Set([...seeds(14), ...movedSideSeeds, swappedFolderSeed])])(
  'random plans are undone to the byte: seed %i',
  async (seed) => {
    const [project, dice] = [sandbox.repository('project', '--template='), new Dice(seed)];
    growHistory(project, dice);
    scatterWork(project, dice);
    const repository = await openRepository(project.root);
    const start = stateOf(project);

    const ran: unknown[] = [];
    for (let left = 1 + dice.below(3); left > 0; left--) {
      const plan = await proposeSome(project, repository, dice);
      ran.push(plan.operation);
      await runToItsEnd(project, repository, dice, plan);
    }
    if (dice.oneIn(3)) pruneEverything(project);

    const standing = (await readJournal(repository)).entries.filter(({ undoable }) => undoable);
    if (standing.length > 1 && dice.oneIn(2))
      await undo(repository, { kind: 'go-back', entry: standing.at(-1)?.id });
    else for (const _ of standing) await undo(repository, { kind: 'undo' });

    expect(stateOf(project), JSON.stringify(ran)).toEqual(start);
    expect(project.git('fsck', '--full', '--no-dangling')).toBe('');
  },
);
