import { type Dice, growHistory } from '../random-project';
import type { TestRepository } from '../sandbox';

const words = ['{', '}', '', 'a', 'b', 'c', '  a', 'return'];
const plainMessages = [
  'Add a note',
  'Café au lait\n\nWith a body.  \n\n\n\nAnd gaps.',
  'Revert "Add a note"',
];
const commentLikeMessages = ['#12 Mend it\n\n; keep me\n// and me', 'Tidy\n\n; keep me\n# and me\n// me too'];

export function randomMessage(dice: Dice): string {
  return dice.pick(dice.oneIn(3) ? commentLikeMessages : plainMessages);
}

let clock = 0;

/** A commit for `git fast-import`. A file that is `null` is deleted. */
function importedCommit(branch: string, message: string, files: Record<string, string | null>, parents = '') {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const changes = Object.entries(files).map(([path, text]) =>
    text === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(text)}`,
  );
  const committer = `committer T <t@example.test> ${1_700_001_000 + clock++} +0000`;
  return `commit refs/heads/${branch}\n${committer}\n${data(`${message}\n`)}${parents}${changes.join('')}`;
}

/**
 * Branches that differ in ways where the merge's settings matter: lines that repeat, which each diff algorithm
 * matches up differently, changes of white space and line ends, and a folder that moves. `feature` may have merged
 * `side`, and an earlier state of `main`.
 */
function growFussyHistory(project: TestRepository, dice: Dice): void {
  const edited = (lines: string[]) =>
    lines.flatMap((line) => (dice.oneIn(9) ? dice.pick([[], [line, dice.pick(words)], [`${line} `]]) : line));
  const text = (lines: string[], end = '\n') => lines.map((line) => line + end).join('');
  const base = Array.from({ length: 16 }, () => dice.pick(words));
  const list = (name: string) => Array.from({ length: 9 }, (_, index) => `${name} ${index}`);
  const files = { 'a.txt': text(base), 'src/c.txt': text(list('c')), 'src/d.txt': text(list('d'), '\r\n') };
  const moved = { src: null, 'app/c.txt': files['src/c.txt'], 'app/d.txt': files['src/d.txt'] };
  const normalized = { '.gitattributes': 'd.txt text\n', 'src/d.txt': text(list('d')) };
  const ours = edited(base);
  const script = [
    importedCommit('main', 'start', files),
    importedCommit('side', 'on side', { 'side.txt': 'side\n' }, 'from refs/heads/main\n'),
    importedCommit('feature', 'edit a', { 'a.txt': text(ours) }, 'from refs/heads/main\n'),
    'reset refs/heads/stacked\nfrom refs/heads/feature\n\n',
    importedCommit('main', 'early on main', { 'b.txt': 'early\n' }),
    dice.oneIn(3) &&
      importedCommit('feature', 'Merge main', { 'b.txt': 'early\n' }, 'merge refs/heads/main\n'),
    dice.oneIn(3) &&
      importedCommit(
        'feature',
        'Merge side',
        { 'side.txt': 'side\n', ...(dice.oneIn(4) && { 'own.txt': 'own\n' }) },
        'merge refs/heads/side\n',
      ),
    importedCommit('feature', 'edit src', {
      'src/d.txt': text(list('d').with(4, 'edited'), '\r\n'),
      ...(dice.oneIn(2) && { 'src/new.txt': 'new\n' }),
    }),
    importedCommit('main', 'late on main', {
      'a.txt': text(edited(base)),
      ...dice.pick([{}, moved, normalized]),
    }),
  ];
  project.gitBytes(['fast-import', '--quiet'], script.filter(Boolean).join(''));
  project.git('symbolic-ref', 'HEAD', 'refs/heads/feature');
}

/** Commits whose messages matter, an empty one, and refs that a rebase may move or leave behind. */
function addOddCommits(project: TestRepository, dice: Dice): void {
  const quiet = { 'quiet.txt': 'quiet\n' };
  const script = ['main', 'side', 'feature'].map((branch) =>
    importedCommit(
      branch,
      `quiet on ${branch}`,
      { ...quiet, [`${branch}.md`]: branch },
      `from refs/heads/${branch}^0\n`,
    ),
  );
  const marked = [
    'fixup! quiet on feature',
    'squash! quiet on\n\nMore',
    'amend! quiet on feature\n\nA better subject',
  ];
  for (let left = dice.below(4); left > 0; left--) {
    const message = dice.oneIn(2) ? dice.pick(marked) : randomMessage(dice);
    const isEmpty = !marked.includes(message) && dice.oneIn(6);
    script.push(importedCommit('feature', message, isEmpty ? {} : { [`note ${left}.md`]: `note ${left}\n` }));
    if (dice.oneIn(4))
      script.push(`reset ${dice.pick(['refs/heads/backup', 'refs/tags/v1'])}\nfrom refs/heads/feature\n\n`);
  }
  project.gitBytes(['fast-import', '--quiet'], script.join(''));
}

/** `feature` is checked out, and has diverged from `main`. No commit changes `quiet.txt` once it is there. */
export function growComparedHistory(project: TestRepository, dice: Dice): void {
  clock = 0;
  if (dice.oneIn(2)) growHistory(project, dice);
  else growFussyHistory(project, dice);
  addOddCommits(project, dice);
  project.git('reset', '--quiet', '--hard');
}

/** Gives the project a real `origin` beside it. Its `feature` is missing, behind, ahead, diverged or force-pushed. */
export function addRemote(project: TestRepository, dice: Dice): void {
  project.git('clone', '--quiet', '--bare', '--template=', '.', '../remote.git');
  const inRemote = (...args: string[]) => project.git('--git-dir=../remote.git', ...args);
  project.git('config', 'remote.origin.url', '../remote.git');
  project.git('config', 'remote.origin.fetch', '+refs/heads/*:refs/remotes/origin/*');
  project.git('config', 'branch.feature.remote', 'origin');
  project.git('config', 'branch.feature.merge', dice.pick(['refs/heads/main', 'refs/heads/feature']));
  inRemote('branch', 'theirs', 'main');
  const shape = dice.pick(['behind', 'behind', 'ahead', 'diverged', 'force-pushed']);
  if (shape === 'ahead') project.git('reset', '--quiet', '--hard', 'HEAD~');
  else inRemote('update-ref', 'refs/heads/feature', shape === 'diverged' ? 'main' : 'feature~');
  project.git('fetch', '--quiet', '--no-auto-gc', 'origin');
  if (shape !== 'force-pushed') return;
  inRemote('update-ref', 'refs/heads/feature', 'main');
  project.git('fetch', '--quiet', '--no-auto-gc', 'origin');
}
