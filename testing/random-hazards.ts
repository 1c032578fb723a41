/* What ordinary repositories have, and a list of the files that an operation should touch does not foresee. */
import { chmodSync, lstatSync, utimesSync } from 'node:fs';
import { sandbox } from './isolate';
import { twentyLines } from './lines';
import type { Dice } from './random-project';
import { hasReftable } from './repository-states';
import type { TestRepository } from './sandbox';

const hooks = [
  'pre-commit',
  'post-commit',
  'pre-merge-commit',
  'post-merge',
  'pre-rebase',
  'post-rewrite',
  'post-checkout',
  'prepare-commit-msg',
];
const rewritten = ['a.txt', 'b.txt', 'src/c.txt', 'new.txt', 'cfg.local', 'note.ipynb'];

export function randomRepository(dice: Dice): TestRepository {
  return sandbox.repository(
    'project',
    '--template=',
    ...(dice.oneIn(2) && hasReftable ? ['--ref-format=reftable'] : []),
  );
}

/** Moves the checked-out branch into a linked worktree, and gives that. */
export function inLinkedWorktree(project: TestRepository): TestRepository {
  const linked = sandbox.folder('linked');
  project.git('switch', '--quiet', '--detach');
  project.git('worktree', 'add', '--quiet', linked.root, 'feature');
  return linked;
}

function addSubmodule(project: TestRepository): void {
  const library = sandbox.repository('library', '--template=');
  library.commit('one', { 'lib.txt': twentyLines() });
  project.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.root, 'sub');
  project.git('config', 'submodule.recurse', 'true');
  project.git('commit', '--quiet', '--message=add a submodule');
  project
    .write({ 'sub/lib.txt': twentyLines({ 1: 'newer' }) })
    .git('-C', 'sub', 'commit', '--quiet', '--all', '--message=two');
  project.git('commit', '--quiet', '--message=bump', 'sub');
  project.write({ 'sub/lib.txt': twentyLines({ 1: 'newer', 20: 'mine' }) });
}

/** Commits some of: a notebook whose outputs a filter strips, a file in LFS, and a submodule with work of its own. */
export function addUnusualFiles(project: TestRepository, shared: TestRepository, dice: Dice): void {
  const commit = (path: string, text: string, rule: string) => {
    const attributes = '.git/info/attributes';
    shared.write({
      [attributes]: `${shared.has(attributes) ? shared.read(attributes) : ''}${path} ${rule}\n`,
    });
    project.write({ [path]: text }).git('add', '--', path);
    project.git('commit', '--quiet', `--message=add ${path}`, '--', path);
  };
  if (dice.oneIn(3)) {
    project.git('config', '--global', 'filter.strip.clean', 'sed /^output/d');
    commit('note.ipynb', `${twentyLines()}output 42\n`, 'filter=strip');
    if (dice.oneIn(2)) utimesSync(project.path('note.ipynb'), 1_000_000, 1_000_000);
  }
  if (dice.oneIn(6)) {
    project.git('lfs', 'install', '--skip-repo');
    commit('large.bin', 'in LFS\n'.repeat(500), 'filter=lfs -text');
    if (dice.oneIn(2)) project.write({ 'large.bin': 'edited\n'.repeat(400) });
  }
  if (dice.oneIn(6)) addSubmodule(project);
}

/** Closes a folder to others, and hides an edit behind `skip-worktree`. */
export function addUnusualWork(project: TestRepository, dice: Dice): void {
  if (dice.oneIn(3) && lstatSync(project.path('src'), { throwIfNoEntry: false })?.isDirectory())
    chmodSync(project.path('src'), 0o700);
  const isPlain = lstatSync(project.path('b.txt'), { throwIfNoEntry: false })?.isFile();
  if (dice.oneIn(8) && isPlain && project.git('ls-files', 'b.txt')) {
    project.git('update-index', '--skip-worktree', 'b.txt');
    project.write({ 'b.txt': `${project.read('b.txt')}hidden\n` });
  }
}

/** Hooks that rewrite or delete a file, and may then fail. */
export function addHooks(shared: TestRepository, dice: Dice): void {
  for (let left = 1 + dice.below(3); left > 0; left--) {
    const path = dice.pick(rewritten);
    const action = dice.pick([`echo hook >> ${path}`, `echo hook > ${path}`, `rm ${path}`]);
    shared.script(
      `.git/hooks/${dice.pick(hooks)}`,
      `if test -f ${path} && ! test -h ${path}; then ${action}; fi\nexit ${Number(dice.oneIn(4))}`,
    );
  }
}
