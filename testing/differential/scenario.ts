import type { Operation, RebaseStep } from '../../core/schemas/operation';
import type { Dice } from '../random-project';
import type { TestRepository } from '../sandbox';
import type { Configuration } from './configuration';
import { randomMessage } from './history';

/** An operation, and what a person would type to have it done by Git alone. */
export interface Scenario {
  operation: Operation;
  commands: string[][];
  /** A `sed` script that makes the person's changes to the todo list of a rebase. */
  todoScript?: string;
  /** What the person types when Git asks for a message at a commit, or puts in the file `../typed-message`. */
  typed?: Map<string, string>;
}

interface Setting {
  project: TestRepository;
  dice: Dice;
  configuration: Configuration;
}

export const kinds: Operation['kind'][] = [
  ...Array<'rebase'>(7).fill('rebase'),
  ...Array<'merge'>(3).fill('merge'),
  ...Array<'sync'>(3).fill('sync'),
  ...([
    'cherry-pick',
    'cherry-pick',
    'revert',
    'push',
    'push',
    'switch',
    'switch',
    'reset',
    'commit',
    'commit',
  ] as const),
  ...(['delete-branch', 'discard', 'drop-stash'] as const),
];

function lines(project: TestRepository, ...args: string[]): string[] {
  return project
    .git(...args)
    .split('\n')
    .filter(Boolean);
}

/** The flag for what a plan does with merges. Left to itself, it keeps those that are not merges of the target. */
function mergesFlag({ project, configuration }: Setting, onto: string | null): string[] {
  const value = configuration.get('rebase.rebaseMerges');
  if (value === 'false') return [];
  // Git 2.41 reads the setting, and earlier ones need the flag that it stands for.
  if (value) return [value === 'true' ? '--rebase-merges' : `--rebase-merges=${value}`];
  const range = lines(project, 'rev-list', '--parents', onto ? `${onto}..` : 'HEAD').map((line) =>
    line.split(' '),
  );
  const merged = range.flatMap(([, , ...others]) => others);
  const ofTarget = merged.filter((id) => !range.some(([own]) => own === id));
  if (ofTarget.length === merged.length) return [];
  return [ofTarget.length > 0 ? '--rebase-merges=rebase-cousins' : '--rebase-merges'];
}

function randomSteps({ project, dice }: Setting, onto: string | null, isLinear: boolean) {
  const range = onto ? ['--cherry-pick', '--right-only', `${onto}...`] : ['HEAD'];
  const ids = lines(project, 'rev-list', '--reverse', '--topo-order', '--no-merges', ...range);
  const reorders = isLinear && onto !== null && dice.oneIn(4);
  const order = reorders ? dice.shuffled(ids) : ids;
  const actions: RebaseStep['action'][] = ['pick', 'pick', 'reword', 'drop', 'edit'];
  if (isLinear) actions.push('squash', 'squash', 'fixup');
  const steps = order.map((commit, index): RebaseStep => {
    const action = dice.pick<RebaseStep['action']>(index === 0 ? ['pick', 'reword'] : actions);
    const isTyped = action === 'reword' || (action === 'squash' && index === ids.length - 1 && dice.oneIn(2));
    return { commit, action, ...(isTyped && { message: `${randomMessage(dice)} ${index}` }) };
  });
  const todoScript = steps.map(
    ({ action, commit }, index) => `s/^p[ick]* ${ids[index]?.slice(0, 7)}.*/${action} ${commit}/;t`,
  );
  const typed = new Map(steps.flatMap(({ commit, message }) => (message ? [[commit, message]] : [])));
  return { steps, reorders, todoScript: todoScript.join('\n'), typed };
}

function randomRebase(setting: Setting): Scenario {
  const { dice, configuration } = setting;
  const onto = dice.oneIn(8) ? null : dice.pick(['main', 'main', 'main', 'main', 'HEAD~2', 'side']);
  const merges = mergesFlag(setting, onto);
  const style = dice.pick(['plain', 'plain', 'autosquash', 'untouched', 'steps', 'steps']);
  const { steps, reorders, ...edits } = randomSteps(setting, onto, merges.length === 0);
  // Which commit a branch follows through a reordering is the person's choice in Git's todo list.
  const updateRefs = style === 'steps' && reorders ? false : dice.oneIn(3) ? dice.oneIn(2) : undefined;
  const moves = updateRefs ?? (configuration.has('rebase.updateRefs') ? undefined : true);
  const flags = [
    ...merges,
    ...(moves === undefined ? [] : [moves ? '--update-refs' : '--no-update-refs']),
    onto ?? '--root',
  ];
  const operation = { kind: 'rebase', onto, updateRefs } as const;
  const interactive = ['rebase', '--interactive', '--empty=drop', ...flags];
  if (style === 'plain') return { operation, commands: [['rebase', ...flags]] };
  if (style === 'untouched') return { operation: { ...operation, steps: [] }, commands: [interactive] };
  if (style === 'autosquash')
    return { operation: { ...operation, autosquash: true }, commands: [[...interactive, '--autosquash']] };
  return {
    operation: { ...operation, steps, autosquash: false },
    commands: [[...interactive, '--no-autosquash']],
    ...edits,
  };
}

function randomSync({ dice, configuration }: Setting): Scenario {
  const isDecided = ['pull.rebase', 'branch.feature.rebase'].some((key) => configuration.has(key));
  const strategy =
    isDecided || configuration.get('pull.ff') === 'only'
      ? undefined
      : dice.pick(['rebase', 'merge', 'ff-only'] as const);
  const flags = strategy
    ? [{ rebase: '--rebase', merge: '--no-rebase', 'ff-only': '--ff-only' }[strategy]]
    : [];
  return { operation: { kind: 'sync', strategy }, commands: [['pull', '--no-edit', ...flags]] };
}

function randomSwitch({ dice }: Setting): Scenario {
  const branch = dice.pick(['main', 'side', 'theirs', 'theirs', 'origin/theirs']);
  const detach = branch !== 'theirs' && dice.oneIn(4);
  const switching = ['switch', ...(detach ? ['--detach'] : branch.includes('/') ? ['--track'] : []), branch];
  if (dice.oneIn(2)) return { operation: { kind: 'switch', branch, detach }, commands: [switching] };
  const stashing = [
    'stash',
    'push',
    '--include-untracked',
    `--message=Left on feature when switching to ${detach ? branch : branch.replace('origin/', '')}`,
  ];
  return { operation: { kind: 'switch', branch, detach, changes: 'stash' }, commands: [stashing, switching] };
}

export function randomScenario(setting: Setting, kind: Operation['kind']): Scenario {
  const { project, dice } = setting;
  const some = (revs: string[]) => dice.shuffled(revs).slice(0, 1 + dice.below(revs.length));
  const path = dice.pick(['.', '.', 'src', 'a.txt']);
  switch (kind) {
    case 'rebase':
      return randomRebase(setting);
    case 'sync':
      return randomSync(setting);
    case 'switch':
      return randomSwitch(setting);
    case 'merge': {
      if (dice.oneIn(5)) project.git('reset', '--quiet', '--hard', 'main~2');
      const source = dice.pick(['main', 'main', 'main', 'side', 'HEAD~']);
      return { operation: { kind, source }, commands: [['merge', source]] };
    }
    case 'cherry-pick':
    case 'revert': {
      const revs = kind === 'revert' ? ['HEAD', 'HEAD~', 'HEAD~2'] : ['main', 'main~', 'main~2', 'side~'];
      const commits = [...new Set(lines(project, 'rev-parse', ...some(revs)))];
      return { operation: { kind, commits, mainline: 1 }, commands: [[kind, '--mainline=1', ...commits]] };
    }
    case 'push': {
      const force = dice.oneIn(3);
      return { operation: { kind, force }, commands: [['push', ...(force ? ['--force'] : [])]] };
    }
    case 'reset': {
      const [target, mode] = [
        dice.pick(['HEAD', 'HEAD~', 'main']),
        dice.pick(['soft', 'mixed', 'hard', 'hard'] as const),
      ];
      return { operation: { kind, target, mode }, commands: [['reset', `--${mode}`, target]] };
    }
    case 'commit': {
      const message = randomMessage(dice);
      const [typed, committing] = [new Map([['message', message]]), ['commit', '--file=../typed-message']];
      if (dice.oneIn(2))
        return { operation: { kind, commits: [{ message }] }, commands: [committing], typed };
      const commands = [
        ['add', '--all', '--', path],
        path === '.' ? committing : [...committing, '--', path],
      ];
      return { operation: { kind, commits: [{ message, paths: [path] }] }, commands, typed };
    }
    case 'discard':
      return {
        operation: { kind, paths: ['.'] },
        commands: [
          ['restore', '--source=HEAD', '--staged', '--worktree', '.'],
          ['clean', '--force', '-d'],
        ],
      };
    case 'delete-branch':
      return { operation: { kind, branch: 'side' }, commands: [['branch', '--delete', '--force', 'side']] };
    case 'drop-stash': {
      const stash = dice.below(2);
      return { operation: { kind, stash }, commands: [['stash', 'drop', `stash@{${stash}}`]] };
    }
  }
}
