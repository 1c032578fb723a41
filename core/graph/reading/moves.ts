/* Finds the symbols that moved, and which of their lines are the same as before. */
import { fullName } from '../../schemas/graph';
import type { ChangeBlock, Fold, LineSpan } from '../../schemas/reading-plan';
import type { GraphSymbol } from '../graph';
import { categoryOf } from '../identity/pairs';
import { isReviewed } from '../identity/version';
import { isCallable } from '../queries/symbols';
import type { Compared } from '../review/compare';
import { findReboundTokens } from '../review/rebound-names';
import { type CodeLines, numbersIn } from './code-lines';
import { renameCheck } from './renames';
import { findSegments, type Passage, type Segment } from './segments';

/** The changed source files, by their paths on each side. */
export interface ChangedCode {
  before: Map<string, CodeLines>;
  after: Map<string, CodeLines>;
  /** By the new path. */
  blocks: ReadonlyMap<string, readonly ChangeBlock[]>;
}

/** A fold at each end of a move. */
export interface Move {
  from: { file: CodeLines; lines: LineSpan; fold: Fold };
  to: { file: CodeLines; lines: LineSpan; fold: Fold };
}

/** To put a declaration under one of these, or to take it out, changes when it exists. */
const conditional = /^(?:if|else|elif|try|except|catch|finally|with|for|while|switch|case|preproc)(?:_|$)/;
const attributeLine = /^\s*(?:@|#\[|\[\p{Lu})/u;
const accessLabel = /^\s*(?:private|protected|public|module_function)\s*:?\s*$/m;
/** A decorator can register a route or a hook, and then the order counts. These are known to register nothing. */
const plainDecorator =
  /^@(?:[\w.]+\.)?(?:(?:cached_)?property|[sg]etter|deleter|(?:static|class|abstract)method|dataclass|final|override|(?:async)?contextmanager|(?:lru_)?cache|fixture|mark\.\w+)\b/;
/** With more than this share edited, code reads better as new. */
const mostEditedShare = 0.6;
/** A line that says how many lines are folded would take as much room as these do. */
const shortestFoldBetweenEdits = 3;

/** Takes in the comments and attributes above a symbol. An attribute that stayed behind then rules the move out. */
function withPreamble(file: CodeLines, { startLine, endLine }: GraphSymbol): LineSpan {
  for (let start = startLine; ; ) {
    const above = file.tokens[file.indexAt(start) - 1];
    if (above?.lastLine !== start - 1) return { start, end: endLine + 1 };
    const own = { start: above.firstLine, end: start };
    const isComment = file.tokensIn(own).every(({ kind }) => kind === 'comment') && isAllChanged(file, own);
    if (!isComment && !attributeLine.test(file.textOf(own.start))) return { start, end: endLine + 1 };
    start = own.start;
  }
}

/** A line that Git shows as unchanged could be an edit that the fold would hide, so moved code must have none. */
function isAllChanged(file: CodeLines, lines: LineSpan): boolean {
  return numbersIn(lines).every(
    (line) => !file.moved.has(line) && (file.isChanged(line) || file.isTrivial(line)),
  );
}

/** A symbol's lines and tokens, or `undefined` if nothing can be proved about them. */
function passageOf(file: CodeLines | undefined, symbol: GraphSymbol): Passage | undefined {
  if (!file || !isAllChanged(file, { start: symbol.startLine, end: symbol.endLine + 1 })) return undefined;
  const lines = withPreamble(file, symbol);
  const tokens = file.tokensIn(lines);
  const isCut =
    (file.tokens[file.indexAt(lines.start) - 1]?.lastLine ?? 0) >= lines.start ||
    (tokens.at(-1)?.lastLine ?? lines.end) >= lines.end;
  if (
    isCut ||
    !isAllChanged(file, lines) ||
    file.errors.some((line) => line >= lines.start && line < lines.end)
  )
    return undefined;
  const [nameAt, { end }] = [file.source.offsetAt(symbol.line, symbol.column), file.source.spanOf(symbol)];
  const [name, ...rest] = tokens.filter(
    (token) => token.kind !== 'comment' && token.end > nameAt && token.start < end,
  );
  if (!name) return undefined;
  const base = rest.reduce((least, { outerDepth }) => Math.min(least, outerDepth), name.ancestors.length);
  return name.ancestors.slice(0, base).some((type) => conditional.test(type))
    ? undefined
    : { file, lines, tokens, base };
}

function mayRegisterItself(file: CodeLines | undefined, symbol: GraphSymbol): boolean {
  if (!file || /\.(?:java|kts?|swift|dart)$/.test(symbol.path)) return false;
  return numbersIn({ start: withPreamble(file, symbol).start, end: symbol.line + 1 })
    .map((line) => file.textOf(line).trim())
    .some((text) => text.startsWith('@') && !plainDecorator.test(text));
}

/** Where a declaration takes effect. In Python, indentation alone makes a method of a function. */
function scopeOf({ parent, path }: GraphSymbol): 'function' | 'class' | 'file' {
  if (parent && isCallable(parent)) return 'function';
  return parent && /\.pyi?$/.test(path) ? 'class' : 'file';
}

/** Whether a symbol changed places with a neighbour, where their order has no meaning. */
function isReordered({ identity }: Compared, code: ChangedCode, old: GraphSymbol, now: GraphSymbol): boolean {
  const { before, pairs } = identity;
  const holds = ({ start, end }: LineSpan, { line }: GraphSymbol) => start <= line && line < end;
  const siblings = before.membersOf(old.parent ?? old.path);
  return (
    categoryOf(old) !== 'value' &&
    isReviewed(old) &&
    !old.declarationOnly &&
    !mayRegisterItself(code.before.get(old.path), old) &&
    !code.blocks.get(now.path)?.some((block) => holds(block.old, old) && holds(block.now, now)) &&
    !(old.parent && accessLabel.test(before.textOf(old.parent))) &&
    siblings.some((other) => {
      const successor = pairs.successorOf(other);
      return successor?.path === now.path && other.line < old.line !== successor.line < now.line;
    })
  );
}

function mayFold(compared: Compared, code: ChangedCode, old: GraphSymbol, now: GraphSymbol): boolean {
  const { pairs } = compared.identity;
  // The members of a type that went to another file fold one by one, if the type cannot as a whole.
  if (pairs.isInPlace(old, now) && pairs.isInSameFile(old, now)) return isReordered(compared, code, old, now);
  // A nested function takes names from the one around it.
  if (scopeOf(old) !== scopeOf(now) || scopeOf(old) === 'function') return false;
  // The place of a field decides a layout, and that of a constant in Go can decide its value.
  return categoryOf(old) !== 'value' || (!old.parent && !now.parent && !old.path.endsWith('.go'));
}

/** The new lines to fold. Those between two edits are left open if they are few. */
function linesToFold({ file }: Passage, segments: readonly Segment[]): number[] {
  const runs: number[][] = [[]];
  for (const { isSame, now } of segments) {
    if (isSame) runs.at(-1)?.push(...file.changedIn(now));
    else runs.push([]);
  }
  return runs.flatMap((run) => (runs.length === 1 || run.length >= shortestFoldBetweenEdits ? run : []));
}

function describeMove(
  names: [string, string],
  from: Passage,
  to: Passage,
  segments: Segment[],
  rebound: string[],
): Move | undefined {
  const edits = segments.filter(({ isSame }) => !isSame);
  const edited = edits.reduce(
    (sum, { old, now }) => sum + Math.max(old.end - old.start, now.end - now.start),
    0,
  );
  const added = linesToFold(to, segments);
  if (added.length === 0 || edited > mostEditedShare * (edited + added.length)) return undefined;
  const replaced = edits.flatMap(({ old, now }) =>
    numbersIn(old).map((number) => ({ above: now.start, number, text: from.file.textOf(number) })),
  );
  const placeOf = ({ file, lines }: Passage) => ({ path: file.source.path, ...lines });
  const removed = from.file.changedIn(from.lines);
  return {
    from: {
      ...from,
      fold: {
        kind: 'movedTo',
        name: names[0],
        other: placeOf(to),
        edited,
        replaced: [],
        parts: [{ removed, added: [] }],
      },
    },
    to: {
      ...to,
      fold: {
        kind: 'movedFrom',
        name: names[1],
        other: placeOf(from),
        edited,
        replaced,
        ...(rebound.length > 0 && { rebound }),
        parts: [{ removed: [], added }],
      },
    },
  };
}

/** Finds the moves, a type before its members, and adds their lines to each file's `moved`. */
export function findMoves(compared: Compared, code: ChangedCode): Move[] {
  const { identity } = compared;
  const sizeOf = ({ startLine, endLine }: GraphSymbol) => endLine - startLine;
  const moves: Move[] = [];
  for (const [old, now] of identity.pairs.entries().sort(([one], [other]) => sizeOf(other) - sizeOf(one))) {
    const from = passageOf(code.before.get(old.path), old);
    const to = from && passageOf(code.after.get(now.path), now);
    if (!from || !to || !mayFold(compared, code, old, now)) continue;
    const segments = findSegments(from, to, renameCheck(compared, from.file, to.file));
    const rebound = findReboundTokens(compared, identity, old, now);
    const starts = new Set(rebound.map(({ start }) => start));
    for (const segment of segments)
      segment.isSame &&= !to.file.tokensIn(segment.now).some(({ start }) => starts.has(start));
    const move = describeMove([fullName(old), fullName(now)], from, to, segments, [
      ...new Set(rebound.map(({ text }) => text)),
    ]);
    if (!move) continue;
    moves.push(move);
    for (const { file, lines } of [from, to]) for (const line of numbersIn(lines)) file.moved.add(line);
  }
  return moves;
}
