import type { Operation, RebaseStep } from '../core/schemas/operation';
import type { Dice } from './random-project';
import type { TestRepository } from './sandbox';

const branches = ['main', 'feature', 'side'];

function randomSteps(project: TestRepository, dice: Dice, onto: string): RebaseStep[] {
  const lines = project.git(
    'rev-list',
    '--reverse',
    '--topo-order',
    '--parents',
    '--ignore-missing',
    'HEAD',
    `^${onto}`,
    '--',
  );
  const commits = lines
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '));
  const isLinear = commits.every((ids) => ids.length <= 2);
  const ids = commits.filter((parts) => parts.length <= 2).map(([id = '']) => id);
  return (isLinear && dice.oneIn(2) ? dice.shuffled(ids) : ids).map((commit, index, all) => {
    const canFold = isLinear && index > 0;
    const action =
      index === 0 && all.length > 1
        ? 'pick'
        : dice.pick<RebaseStep['action']>([
            'pick',
            'reword',
            'drop',
            ...(canFold ? (['squash', 'fixup'] as const) : []),
          ]);
    return { commit, action, ...(action === 'reword' ? { message: `reworded ${index}` } : {}) };
  });
}

/** An operation that makes commits by merging. It is valid on a history as `growHistory` leaves it. */
export function randomMerging(project: TestRepository, dice: Dice): Operation {
  const some = (revs: string[]) => dice.shuffled(revs).slice(0, 1 + dice.below(revs.length));
  return dice.pick<() => Operation>([
    () => ({ kind: 'rebase', onto: 'main' }),
    () => ({ kind: 'rebase', onto: 'main' }),
    () => ({ kind: 'rebase', onto: 'main', steps: randomSteps(project, dice, 'main') }),
    () => ({ kind: 'merge', source: dice.pick(['main', 'side']) }),
    () => ({ kind: 'cherry-pick', commits: some(['main', 'main~', 'side']) }),
    () => ({ kind: 'revert', commits: some(['HEAD', 'HEAD~']), mainline: 1 }),
    () => ({ kind: 'sync', strategy: dice.pick(['rebase', 'merge'] as const) }),
  ])();
}

/** Any operation that can be undone. It may well be refused. */
export function randomOperation(project: TestRepository, dice: Dice): Operation {
  const paths = () => [dice.pick(['.', '.', 'src', 'a.txt'])];
  return dice.pick<() => Operation>([
    ...Array.from({ length: 5 }, () => () => randomMerging(project, dice)),
    () => ({ kind: 'reset', target: dice.pick(['HEAD', 'HEAD~', 'main']), mode: 'hard' }),
    () => ({
      kind: 'reset',
      target: dice.pick(['HEAD~', 'main']),
      mode: dice.pick(['soft', 'mixed', 'hard'] as const),
    }),
    () => ({ kind: 'switch', branch: dice.pick(branches), detach: dice.oneIn(4) }),
    () => ({ kind: 'switch', branch: dice.pick(branches), changes: 'stash' }),
    () => ({ kind: 'delete-branch', branch: 'side' }),
    () => ({ kind: 'discard', paths: paths(), keepStaged: dice.oneIn(3) }),
    () => ({ kind: 'drop-stash', stash: dice.below(2) }),
    () => ({
      kind: 'commit',
      commits: [{ message: 'planned', ...(dice.oneIn(3) ? {} : { paths: paths() }) }],
    }),
  ])();
}

/** An operation that edits history in place, or restores files. It may well be refused. */
export function randomRewrite(project: TestRepository, dice: Dice): Operation {
  const commit = dice.pick(['HEAD', 'HEAD~', 'HEAD~2']);
  const paths = [dice.pick(['.', 'src', 'a.txt'])];
  return dice.pick<() => Operation>([
    () => ({ kind: 'amend', commit, ...dice.pick([{}, { paths }, { message: 'reworded' }]) }),
    () => ({ kind: 'amend', commit, paths, takeOut: true }),
    () => ({ kind: 'absorb', base: 'HEAD~2' }),
    () => ({ kind: 'split', commit, commits: [{ message: 'first', paths }, { message: 'rest' }] }),
    () => ({ kind: 'move', commits: [commit], to: dice.pick(['side', 'fresh']) }),
    () => ({ kind: 'restack' }),
    () => ({ kind: 'restore', rev: dice.pick(['main', 'HEAD~', 'stash']), paths }),
    () => ({ kind: 'rebase', onto: 'main', branch: 'side' }),
    () => ({ kind: 'rebase', onto: 'main', steps: randomSteps(project, dice, 'main') }),
    () => ({ kind: 'merge', source: 'main', mode: 'squash' }),
  ])();
}
