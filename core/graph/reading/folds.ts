import type { ChangeBlock, Fold, FoldPart } from '../../schemas/reading-plan';
import type { Compared } from '../review/compare';
import { CodeLines, numbersIn } from './code-lines';
import { compareInPlace } from './in-place';
import { type ChangedCode, findMoves, type Move } from './moves';
import { renameCheck } from './renames';
import type { Segment } from './segments';

/** Formatting of fewer lines is left open beside an edit, where its own line would save no room. */
const shortestFoldBesideEdit = 3;

function readCode({ files, identity }: Compared, blocks: ChangedCode['blocks']): ChangedCode {
  const code: ChangedCode = { before: new Map(), after: new Map(), blocks };
  for (const { path, oldPath, status, reason } of files) {
    const own = blocks.get(path);
    // A notebook's code is inside JSON, whose other parts no token covers.
    if (reason || !own || status === 'copied' || status === 'typechange' || path.endsWith('.ipynb')) continue;
    const [old, now] = [identity.before.sourceOf(oldPath), identity.after.sourceOf(path)];
    if (old && status !== 'added')
      code.before.set(
        oldPath,
        new CodeLines(
          identity.before,
          old,
          own.map((block) => block.old),
        ),
      );
    if (now && status !== 'deleted')
      code.after.set(
        path,
        new CodeLines(
          identity.after,
          now,
          own.map((block) => block.now),
        ),
      );
  }
  return code;
}

/** Adds to a move the blank lines around it, and the closing signs that Git took from its neighbour instead. */
function absorbEdges({ file, lines, fold }: Move['from' | 'to'], proved: ReadonlySet<number>): void {
  const own = fold.parts[0]?.[fold.kind === 'movedTo' ? 'removed' : 'added'] ?? [];
  const isSpare = (line: number) =>
    file.isChanged(line) &&
    !file.moved.has(line) &&
    (file.textOf(line).trim() === '' || (file.isTrivial(line) && proved.has(line)));
  for (const [first, step] of [
    [lines.start - 1, -1],
    [lines.end, 1],
  ] as const) {
    for (let line = first; isSpare(line); line += step) {
      own.push(line);
      file.moved.add(line);
    }
  }
}

/** Gathers the proved lines of a file into one fold for its formatting, and one for each set of renames. */
function foldInPlace(old: CodeLines, now: CodeLines, segments: readonly Segment[]): Fold[] {
  const runs: (FoldPart & { key: string; names: Segment['renames']; hasTokens: boolean })[] = [];
  for (const { isSame, renames, hasTokens, ...spans } of segments) {
    const removed = old.changedIn(spans.old).filter((line) => !old.moved.has(line));
    const added = now.changedIn(spans.now).filter((line) => !now.moved.has(line));
    const names = [...new Map(renames.map((pair) => [pair.join(), pair])).values()].sort();
    const key = removed.length + added.length === 0 ? 'unchanged' : isSame ? names.join() : 'edited';
    const last = runs.at(-1);
    if (last && (last.key === key || (key === '' && !hasTokens && last.names.length > 0))) {
      last.removed.push(...removed);
      last.added.push(...added);
      last.hasTokens ||= hasTokens;
    } else runs.push({ key, names: isSame ? names : [], removed, added, hasTokens });
  }
  const hasEdits = runs.some(({ key }) => key === 'edited');
  const folded = runs.filter(({ key, removed, added, hasTokens }, index) => {
    if (key !== '') return key !== 'edited' && key !== 'unchanged';
    const isBesideEdit = [runs[index - 1], runs[index + 1]].some((run) => run?.key === 'edited');
    return hasTokens ? !isBesideEdit || removed.length + added.length >= shortestFoldBesideEdit : !hasEdits;
  });
  return Array.from(Map.groupBy(folded, ({ key }) => key).values(), (own): Fold => {
    const [names, parts] = [own[0]?.names ?? [], own.map(({ removed, added }) => ({ removed, added }))];
    return names.length > 0 ? { kind: 'renamed', names, parts } : { kind: 'formatting', parts };
  });
}

/** Finds the changed lines that hold no edit, by each file's new path. `blocks` are Git's own for each file. */
export function findFolds(
  compared: Compared,
  blocks: ReadonlyMap<string, readonly ChangeBlock[]>,
): Map<string, Fold[]> {
  const code = readCode(compared, blocks);
  const ends = Map.groupBy(
    findMoves(compared, code).flatMap(({ from, to }) => [from, to]),
    ({ file }) => file,
  );
  const folds = new Map<string, Fold[]>();
  for (const { path, oldPath, status } of compared.files) {
    compared.after.context.signal.throwIfAborted();
    // The old path of a copy belongs to the file that it was copied from.
    const old = status === 'added' || status === 'copied' ? undefined : code.before.get(oldPath);
    const now = code.after.get(path);
    const segments =
      old && now ? compareInPlace(old, now, blocks.get(path) ?? [], renameCheck(compared, old, now)) : [];
    const moves = (['old', 'now'] as const).flatMap((side) => {
      const file = { old, now }[side];
      const own = (file && ends.get(file)) ?? [];
      const proved = new Set(
        own.length > 0 ? segments.flatMap((one) => (one.isSame ? numbersIn(one[side]) : [])) : [],
      );
      for (const end of own) absorbEdges(end, proved);
      return own.map(({ fold }) => fold);
    });
    folds.set(path, [...moves, ...(old && now ? foldInPlace(old, now, segments) : [])]);
  }
  return folds;
}
