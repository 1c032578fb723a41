import type { GraphSymbol, UsePlace } from '../graph';
import type { Side } from '../queries/cite';

/** One side of a change, with the lines of its changed files. */
export interface ReviewSide extends Side {
  lines: Map<string, string[]>;
}

export interface Sides {
  before: ReviewSide;
  after: ReviewSide;
  /** A file's path on the other side, for each file that was renamed. */
  newPaths: Map<string, string>;
  oldPaths: Map<string, string>;
}

const longestCall = 40;
const longestHead = 60;
/** An apostrophe in prose, or a Rust lifetime, opens no string. */
const spaceOutsideQuotes =
  /("(?:[^"\\\n]|\\.)*"|`[^`\n]*`|(?<![\w&<])[bfru]{0,2}'(?:[^'\\\n]|\\.)*'(?!\w))|\s+/g;
const commentLine = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$))/;

/** The comment at the end of each of a symbol's first lines. */
export function commentsIn(
  { graph, lines }: ReviewSide,
  { path, startLine, endLine }: GraphSymbol,
): string[] {
  const comment = /^(?:python|ruby)$/.test(graph.file(path)?.language ?? '')
    ? /(?<=^|\s)#.*/
    : /(?<=^|\s)\/\/.*/;
  const head = lines.get(path)?.slice(startLine - 1, Math.min(endLine, startLine + longestHead)) ?? [];
  return head.flatMap((line) => comment.exec(line)?.[0] ?? []);
}

/** A symbol's first lines from its name on, without comments. Its `signature` may be cut short. */
export function headOf(side: ReviewSide, symbol: GraphSymbol): string {
  const { path, line, column } = symbol;
  const text = (side.lines.get(path)?.slice(line - 1, line + longestHead) ?? []).join('').slice(column - 1);
  return without(text, commentsIn(side, symbol));
}

export function without(text: string, comments: readonly string[]): string {
  return comments.reduce((rest, comment) => rest.replace(comment, ''), text).replace(/\/\*.*?\*\//gs, '');
}

/** What a formatter cannot change. */
export function squeezed(text: string): string {
  return text.replace(spaceOutsideQuotes, '$1').replace(/[,;](?=[)\]}>]|$)/g, '');
}

/** The code in a symbol, or at the top of a file, that belongs to none of the symbols in it. */
export function ownCode(
  { graph, lines }: ReviewSide,
  { path, startLine = 1, endLine }: { path: string; startLine?: number; endLine?: number },
  inner: readonly Pick<GraphSymbol, 'startLine' | 'endLine'>[],
): string {
  const own = (lines.get(path) ?? []).slice(startLine - 1, endLine);
  for (const span of inner)
    own.fill('', Math.max(0, span.startLine - startLine), span.endLine - startLine + 1);
  const code = own.filter((line) => line.trim() !== '' && !commentLine.test(line));
  if (graph.file(path)?.language !== 'python') return squeezed(code.join(''));
  // Indentation has meaning there, though its width has none.
  const widths = [...new Set(code.map(indentOf))].sort((one, other) => one - other);
  return code.map((line) => widths.indexOf(indentOf(line)) + squeezed(line)).join('\n');
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** A use's line, with the deeper lines after it that hold its arguments. */
export function statementAt({ lines }: ReviewSide, { path, line }: UsePlace): string {
  const [first = '', ...rest] = lines.get(path)?.slice(line - 1, line + longestCall) ?? [];
  const end =
    /[{:]\s*$/.test(first) && !/\(\{\s*$/.test(first)
      ? 0
      : rest.findIndex((next) => indentOf(next) <= indentOf(first));
  return [first, ...rest.slice(0, end < 0 ? undefined : end)].join('');
}

/** Whether the change wrote or edited a use. */
export function isUpdated({ before, after, oldPaths }: Sides, use: UsePlace): boolean {
  const oldPath = oldPaths.get(use.path) ?? use.path;
  if (before.graph.file(oldPath)?.hash === after.graph.file(use.path)?.hash) return false;
  const now = squeezed(statementAt(after, use));
  const earlier = [...before.graph.usesIn(oldPath), ...before.graph.unresolvedIn(oldPath)];
  return !earlier.some((old) => old.name === use.name && squeezed(statementAt(before, old)) === now);
}
