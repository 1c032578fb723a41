import { createHash } from 'node:crypto';
import { appendFileSync, chmodSync, lstatSync, rmSync, symlinkSync } from 'node:fs';
import { twentyLines } from './lines';
import { has } from './needs';
import type { TestRepository } from './sandbox';

/** The same seed gives the same choices on every machine. */
export class Dice {
  #rolls = 0;

  constructor(readonly seed: number) {}

  below(limit: number): number {
    return (
      createHash('sha1')
        .update(`${this.seed} ${this.#rolls++}`)
        .digest()
        .readUInt32BE() % limit
    );
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  pick<T>(choices: readonly T[]): T {
    const choice = choices[this.below(choices.length)];
    if (choice === undefined) throw new Error('There is nothing to pick from');
    return choice;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const keyed = items.map((item) => ({ item, key: this.below(1000) }));
    return keyed.sort((one, other) => one.key - other.key).map(({ item }) => item);
  }
}

/** `GITMANAGER_SEEDS` cases from `GITMANAGER_FIRST_SEED` on; a few from 1 on where those are not set. */
export function seeds(quickCount: number, onceFailed: number[] = []): number[] {
  const { GITMANAGER_SEEDS = quickCount, GITMANAGER_FIRST_SEED = 1 } = process.env;
  const range = Array.from(
    { length: Number(GITMANAGER_SEEDS) },
    (_, index) => Number(GITMANAGER_FIRST_SEED) + index,
  );
  return process.env.GITMANAGER_SEEDS ? range : [...range, ...onceFailed];
}

type Tree = Map<string, { mode: string; text: string }>;
type Edit = (tree: Tree) => void;

/** `lib` is a file in some commits and a folder in others. `cfg.local` is ignored, yet sometimes committed. */
const names = [
  'a.txt',
  'b.txt',
  'src/c.txt',
  'src/d e.txt',
  'lib',
  'lib/f.txt',
  '文档/g.txt',
  has('names') ? '*.txt' : '[ab].txt',
  'cfg.local',
];
const attributes = ['* text=auto\n', '*.txt merge=union\n', 'a.txt -merge\n', ''];

function put(tree: Tree, path: string, mode: string, text: string): void {
  for (const other of tree.keys())
    if (other.startsWith(`${path}/`) || path.startsWith(`${other}/`)) tree.delete(other);
  tree.set(path, { mode, text });
}

function freshText(path: string): string {
  return twentyLines().replaceAll('line', `${path} line`);
}

function withLine(text: string, line: number, replacement: string): string {
  return text
    .split('\n')
    .map((old, index) => (index === line ? replacement : old))
    .join('\n');
}

function randomEdit(dice: Dice): Edit {
  const [path, other, line] = [
    dice.pick(dice.oneIn(2) ? names : names.slice(0, 3)),
    dice.pick(names),
    dice.below(5) * 4,
  ];
  const [words, rules, kind] = [`edit ${dice.below(1000)}`, dice.pick(attributes), dice.below(16)];
  return (tree) => {
    const file = tree.get(path);
    if (kind < 2) put(tree, '.gitattributes', '100644', rules);
    else if (!file) put(tree, path, '100644', freshText(path));
    else if (kind === 2) tree.delete(path);
    else if (kind === 3) put(tree, path, '120000', 'a.txt');
    else if (file.mode === '120000') put(tree, path, '100644', freshText(path));
    else if (kind === 4) put(tree, path, '100755', file.text);
    else if (kind < 7) {
      tree.delete(path);
      put(tree, tree.has(other) ? `${path}.moved` : other, file.mode, file.text);
    } else put(tree, path, file.mode, withLine(file.text, line, words));
  };
}

/** Writes a history through `git fast-import`: one process, however many commits. */
class History {
  readonly #trees = new Map<string, Tree>();
  readonly #marks = new Map<string, number>();
  #count = 0;
  script = '';

  fork(ref: string, from: string): void {
    this.#trees.set(ref, this.#trees.get(from) ?? new Map());
    this.#marks.set(ref, this.#marks.get(from) ?? 0);
    this.script += `reset ${ref}\nfrom :${this.#marks.get(ref)}\n\n`;
  }

  commit(ref: string, edits: readonly Edit[], merged?: string): void {
    const tree = new Map(this.#trees.get(ref));
    for (const edit of edits) edit(tree);
    const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const mark = ++this.#count;
    this.script += `commit ${ref}\nmark :${mark}\ncommitter T <t@example.test> ${1_700_000_000 + mark} +0000\n`;
    this.script += `${data(`commit ${mark}`)}${merged ? `merge :${this.#marks.get(merged)}\n` : ''}deleteall\n`;
    for (const [path, { mode, text }] of tree) this.script += `M ${mode} inline ${path}\n${data(text)}`;
    this.#trees.set(ref, tree);
    this.#marks.set(ref, mark);
  }
}

/**
 * `feature` is checked out and follows `origin/main`, from which it has diverged. There are renames, links,
 * modes, changed attributes, commits picked on both sides, and sometimes a stacked branch or a merge.
 */
export function growHistory(project: TestRepository, dice: Dice): { hasMerge: boolean } {
  const [main, feature, side] = ['refs/heads/main', 'refs/heads/feature', 'refs/heads/side'] as const;
  const history = new History();
  const edits = () => Array.from({ length: 1 + dice.below(2) }, () => randomEdit(dice));
  history.commit(
    main,
    names.slice(0, 4).map((path) => (tree) => put(tree, path, '100644', freshText(path))),
  );
  history.commit(main, edits());
  history.fork(feature, main);
  history.fork(side, main);
  const hasMerge = dice.oneIn(4);
  for (let left = 1 + dice.below(4); left > 0; left--) {
    const own = edits();
    history.commit(feature, own);
    if (dice.oneIn(5)) history.commit(main, own);
    if (dice.oneIn(4)) history.fork('refs/heads/stacked', feature);
  }
  const onSide = edits();
  history.commit(side, onSide);
  if (hasMerge) history.commit(feature, onSide, side);
  for (let left = 1 + dice.below(2); left > 0; left--) history.commit(main, edits());
  history.fork('refs/remotes/origin/main', main);

  project.gitBytes(['fast-import', '--quiet'], history.script);
  appendFileSync(
    project.path('.git/config'),
    '[remote "origin"]\nurl = .\nfetch = +refs/heads/*:refs/remotes/origin/*\n' +
      '[branch "feature"]\nremote = origin\nmerge = refs/heads/main\n[branch "side"]\nremote = .\nmerge = refs/heads/main\n',
  );
  // Not in a commit: where this rule comes and goes, whether Git finds a file changed depends on the clock.
  if (dice.oneIn(4)) project.write({ '.git/info/attributes': '*.txt text eol=crlf\n' });
  project.write({ '.git/info/exclude': '*.local\n' }).git('checkout', '--quiet', '--force', 'feature', '--');
  return { hasMerge };
}

function scribble(project: TestRepository, dice: Dice, path: string): void {
  const [file, folder] = [project.path(path), project.path(path.split('/')[0] ?? '')];
  if (folder !== file && lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    rmSync(folder);
  const text = lstatSync(file, { throwIfNoEntry: false })?.isFile() ? project.read(path) : freshText(path);
  const kind = dice.below(10);
  project.write({ [path]: null });
  if (kind === 0) return;
  const words = `mine ${dice.below(1000)}${dice.oneIn(2) ? '\r' : ''}`;
  project.write({ [path]: withLine(text, dice.below(10) * 2, words) });
  if (kind === 1) chmodSync(file, dice.pick([0o755, 0o600]));
  const target = kind === 2 && dice.pick(['src', 'nowhere']);
  if (target && has('links')) {
    rmSync(file);
    symlinkSync(target, file);
  }
}

/** Staged, unstaged, untracked, ignored and hidden work, with links, modes and mixed line ends, and stashes. */
export function scatterWork(project: TestRepository, dice: Dice): void {
  const scribbleSome = (most: number) => {
    for (let left = dice.below(most + 1); left > 0; left--)
      scribble(project, dice, dice.pick([...names, 'new.txt']));
  };
  for (let left = dice.below(3); left > 0; left--) {
    project.write({ 'stashed.txt': `stashed ${left}` }).git('stash', '--quiet', '--include-untracked');
  }
  scribbleSome(3);
  project.git('add', '--all');
  scribbleSome(3);
  if (dice.oneIn(6))
    project.write({ 'intended.txt': 'intended' }).git('add', '--intent-to-add', 'intended.txt');
  if (dice.oneIn(5)) {
    const path = dice.pick(
      project
        .git('ls-files', '-z')
        .split('\0')
        .filter((name) => name && name !== 'intended.txt'),
    );
    project.git('update-index', dice.pick(['--assume-unchanged', '--skip-worktree']), '--', path);
  }
}
