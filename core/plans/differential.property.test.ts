import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configureRandomly, installRecordingHooks } from '../../testing/differential/configuration';
import { addRemote, growComparedHistory } from '../../testing/differential/history';
import { observe } from '../../testing/differential/observe';
import { Person } from '../../testing/differential/person';
import { fixedDates, outcomeOf, resolveConflicts, stoppedIn } from '../../testing/differential/plain-git';
import { kinds, randomScenario } from '../../testing/differential/scenario';
import { sandbox } from '../../testing/isolate';
import { tryToRun } from '../../testing/plans';
import { Dice, scatterWork, seeds } from '../../testing/random-project';
import type { TestRepository } from '../../testing/sandbox';
import type { Operation } from '../schemas/operation';
import type { Plan } from '../schemas/plan';
import { Refusal } from '../schemas/refusal';
import { openRepository } from '../settings/trust';
import { resumePlan } from './resume';

/** Git refuses most uncommitted work in these, so they get none. What a plan does with it has tests of its own. */
const needCleanTree: Operation['kind'][] = ['rebase', 'merge', 'cherry-pick', 'revert', 'sync'];

/** `git restore` forgets these flags, and a discard keeps them. */
function removeFlags(project: TestRepository): void {
  const paths = project.gitBytes(['ls-files', '-z']);
  for (const flag of ['--no-assume-unchanged', '--no-skip-worktree'])
    project.gitBytes(['update-index', flag, '-z', '--stdin'], paths);
}

function setUp(seed: number) {
  const dice = new Dice(seed);
  const kind = dice.pick(kinds);
  // Older Gits ignore this.
  if (dice.oneIn(5))
    appendFileSync(join(sandbox.home, '.gitconfig'), '[init]\ndefaultRefFormat = reftable\n');
  const ours = sandbox.repository('ours/project', '--template=');
  growComparedHistory(ours, dice);
  if (['sync', 'push', 'switch'].includes(kind)) addRemote(ours, dice);
  const configuration = configureRandomly(ours, dice, kind);
  const scenario = randomScenario({ project: ours, dice, configuration }, kind);
  // A discard writes its files itself, and runs no hook.
  if (dice.oneIn(2) && kind !== 'discard') installRecordingHooks(ours, kind);
  cpSync(join(sandbox.root, 'ours'), join(sandbox.root, 'plain'), {
    recursive: true,
    verbatimSymlinks: true,
  });
  const plain = sandbox.folder('plain/project');
  plain.git('update-index', '-q', '--refresh');
  for (const project of [ours, plain]) {
    project.write({ 'untracked.md': 'untracked\n' });
    if (kind === 'switch') project.write({ 'quiet.txt': 'edited\n' });
    else if (!needCleanTree.includes(kind)) scatterWork(project, new Dice(seed));
    if (kind === 'discard') removeFlags(project);
    project.write({ '../hooks.log': '' });
  }
  return { ours, plain, configuration, scenario };
}

/** Where a plan means to do better than Git, as docs/git-configuration.md lists. Git's own view of the case must bear that out. */
function findDeparture(plain: TestRepository, { operation, preview, commands }: Plan): string | undefined {
  const says = (pattern: RegExp) => preview.outline.filter(({ text }) => pattern.test(text));
  for (const { text, items } of says(/^Carry over/)) {
    const merge = /\((\w+)\) itself$/.exec(text)?.[1] ?? '';
    const own = plain.git(
      '-c',
      'core.quotePath=false',
      'show',
      '--remerge-diff',
      '--no-renames',
      '--name-only',
      '--format=',
      merge,
    );
    if (!/twohead/.test(plain.read('.git/config')))
      expect(own.split('\n')).toEqual(expect.arrayContaining(items));
    return "a merge's own changes are carried over";
  }
  const folds =
    operation.kind === 'rebase' && operation.steps?.some(({ action }) => /squash|fixup/.test(action));
  const isEmptied =
    says(/^Leave out (?!.* merge commit)/).length > 0 || /strategy ours/.test(preview.warnings.join());
  const hasMarked = /^(?:fixup|squash|amend)!/m.test(plain.git('log', '--format=%s')) && commands.length > 0;
  if (isEmptied && (folds || hasMarked) && operation.kind === 'rebase')
    return 'a commit that is folded may become empty';
  return undefined;
}

/** Git also stops at a pick that has become empty, where going on skips it. */
async function goOn(project: TestRepository, { id, operation }: Plan): Promise<Plan> {
  const plan = await resumePlan(await openRepository(project.root), id, 'continue');
  const isPick = operation.kind === 'cherry-pick' || operation.kind === 'revert';
  return isPick && plan.stop?.paths.length === 0 ? goOn(project, plan) : plan;
}

test.for(seeds(16, [395, 898]))('a plan does what plain Git does: seed %i', async (seed, { annotate }) => {
  Object.assign(process.env, fixedDates);
  const { ours, plain, configuration, scenario } = setUp(seed);
  const about = JSON.stringify([scenario.operation, scenario.commands, Object.fromEntries(configuration)]);
  const person = new Person(plain, scenario, configuration);
  const before = observe(ours);

  let plan: Plan;
  try {
    plan = await tryToRun(ours, scenario.operation);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    expect({ ...observe(ours), hooks: null }, about).toEqual({ ...before, hooks: null });
    const isRuledOut = /^rebase\.backend is apply|has --squash/.test(error.message);
    if (error.message.startsWith('There are no uncommitted changes') && person.start() === null) {
      expect(observe(plain), about).toEqual(before);
      return void (await annotate('equal'));
    }
    if (!isRuledOut) expect(person.start(), `${about}\n${error.message}\n${error.output}`).not.toBeNull();
    return void (await annotate(isRuledOut ? 'refused for a setting' : 'refused by both'));
  }
  const { resultTree, conflicts } = plan.preview;
  const stopsToEdit = plan.stop?.reason === 'edit';
  if (!stopsToEdit) expect(outcomeOf(ours), about).toEqual({ resultTree, conflicts });
  const departure = findDeparture(plain, plan);
  if (departure) return void (await annotate(departure));

  const refusal = person.start();
  const inTheWay = refusal?.match(/untracked working tree files would be overwritten.*\n((?:\t.*\n)+)/)?.[1];
  if (inTheWay) {
    expect(plan.preview.filesAtRisk, about).toEqual(expect.arrayContaining(inTheWay.trim().split('\n\t')));
    return void (await annotate('the card lists an untracked file that Git refuses to overwrite'));
  }
  expect(refusal, `${about} ${plan.summary}`).toBeNull();
  for (let stop = 1; stoppedIn(plain); stop++) {
    expect(observe(ours), `${about} at stop ${stop}: ${person.lastOutput}`).toEqual(observe(plain));
    for (const project of [ours, plain]) resolveConflicts(project, `stop ${stop}`);
    expect(person.goOn(), about).toBeNull();
    plan = await goOn(ours, plan);
  }
  // Unless `rebase.updateRefs` is set, a plan leaves a branch at the very tip where it is, as a backup.
  if (!configuration.has('rebase.updateRefs') && scenario.operation.kind === 'rebase') {
    const [tip = ''] = before.head.split(' ');
    for (const [ref = ''] of before.refs.filter((line) => line.endsWith(tip)).map((line) => line.split(' ')))
      if (ref !== before.branch) plain.git('update-ref', ref, tip);
  }
  expect({ state: plan.state, ...observe(ours) }, about).toEqual({ state: 'done', ...observe(plain) });
  await annotate('equal');
});
