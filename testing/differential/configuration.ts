import { appendFileSync } from 'node:fs';
import type { Operation } from '../../core/schemas/operation';
import type { Dice } from '../random-project';
import type { TestRepository } from '../sandbox';

export type Configuration = Map<string, string>;
type Choices = Record<string, string[]>;

const either = ['true', 'false'];

const messages: Choices = {
  'commit.cleanup': ['strip', 'whitespace', 'verbatim', 'scissors'],
  'commit.verbose': ['true'],
  'core.commentChar': [';', 'auto'],
  'core.commentString': [';', '//'],
  'i18n.commitEncoding': ['ISO-8859-1'],
};

const merging: Choices = {
  ...messages,
  'core.attributesFile': ['~/attributes'],
  'diff.algorithm': ['myers', 'myers', 'patience', 'minimal'],
  'diff.renames': ['false', 'copies'],
  'merge.conflictStyle': ['diff3', 'zdiff3'],
  'merge.default': ['union', 'binary'],
  'merge.directoryRenames': either,
  'merge.renameLimit': ['1'],
  'merge.renames': either,
  'merge.renormalize': ['true'],
  'pull.twohead': ['ours', 'resolve', 'recursive', 'ort', 'resolve ort'],
  'rerere.enabled': ['true'],
};

const merge: Choices = {
  'branch.feature.mergeOptions': [
    ...['-Xtheirs', '-X ours', '-s ours', '--strategy=resolve', '-Xignore-all-space', '-Xno-renames'],
    ...['-Xpatience --log', '-Xrenormalize', '--no-ff --signoff', '--ff-only', '--no-commit', '--squash'],
    "-m 'Bring it in' --no-verify",
  ],
  'merge.ff': ['false', 'only'],
  'merge.log': ['true'],
  'merge.suppressDest': ['feature'],
};

const rebase: Choices = {
  'notes.rewriteRef': ['refs/notes/commits'],
  'notes.rewriteMode': ['overwrite', 'ignore'],
  'rebase.abbreviateCommands': ['true'],
  'rebase.autoSquash': ['true'],
  'rebase.backend': ['merge', 'merge', 'apply'],
  'rebase.forkPoint': either,
  'rebase.missingCommitsCheck': ['error'],
  'rebase.rebaseMerges': [...either, 'rebase-cousins'],
  'rebase.updateRefs': either,
};

const byKind: Partial<Record<Operation['kind'], Choices>> = {
  merge: { ...merging, ...merge },
  rebase: { ...merging, ...rebase },
  'cherry-pick': merging,
  revert: { ...merging, 'revert.reference': ['true'] },
  sync: {
    ...{ ...merging, ...merge, ...rebase },
    'branch.feature.rebase': either,
    'pull.ff': ['only', ...either],
    'pull.rebase': [...either, 'merges'],
  },
  push: {
    'push.default': ['current', 'upstream', 'simple', 'nothing'],
    'push.followTags': ['true'],
    'remote.origin.push': ['refs/heads/feature:refs/for/main', 'HEAD', '+refs/heads/feature:refs/heads/side'],
    'remote.pushDefault': ['origin'],
  },
  switch: {
    'branch.autoSetupMerge': ['false', 'always', 'simple', 'inherit'],
    'branch.autoSetupRebase': ['always', 'remote', 'local'],
    'checkout.defaultRemote': ['origin'],
    'checkout.guess': ['false'],
  },
  commit: messages,
};

/** Sets some of the settings that bear on this kind of operation. */
export function configureRandomly(
  project: TestRepository,
  dice: Dice,
  kind: Operation['kind'],
): Configuration {
  const odds = dice.pick([3, 6, 12]);
  const chosen = Object.entries(byKind[kind] ?? {}).filter(() => dice.oneIn(odds));
  const configuration = new Map(chosen.map(([key, values]) => [key, dice.pick(values)]));
  // With both of these, Git 2.56 begins the subject of a revert with random bytes.
  if (configuration.has('core.commentChar') || configuration.has('core.commentString'))
    configuration.delete('revert.reference');
  for (const [key, value] of configuration) {
    const [section, ...rest] = key.split('.');
    const heading = rest.length > 1 ? `${section} "${rest[0]}"` : section;
    appendFileSync(project.path('.git/config'), `[${heading}]\n${rest.at(-1)} = "${value}"\n`);
  }
  appendFileSync(`${project.env.HOME}/attributes`, 'a.txt merge=union\n');
  if (configuration.has('notes.rewriteRef'))
    for (const commit of ['HEAD', 'HEAD~']) project.git('notes', 'add', `--message=On ${commit}`, commit);
  return configuration;
}

const hooks = [
  ...['pre-rebase', 'post-checkout', 'post-rewrite', 'pre-merge-commit', 'post-merge', 'pre-push'],
  ...['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'],
];

/** Hooks that write their arguments, input and environment to `hooks.log`, beside the project. */
export function installRecordingHooks(project: TestRepository, kind: Operation['kind']): void {
  // `git pull` names itself in the reflog, where a sync has the name of the command that it runs.
  const variables = [
    'GIT_DIR',
    'GIT_WORK_TREE',
    'GIT_PREFIX',
    'GIT_AUTHOR_NAME',
    'GIT_AUTHOR_DATE',
    'LANG',
    'LC_ALL',
  ];
  if (kind !== 'sync') variables.push('GIT_REFLOG_ACTION');
  const seen = variables.map((name) => `${name}=$${name}`).join(' ');
  for (const hook of hooks) {
    project.script(
      `.git/hooks/${hook}`,
      `{ echo "${hook} $* | ${seen}"; while read -r line; do echo "  $line"; done; } >>../hooks.log`,
    );
  }
}
