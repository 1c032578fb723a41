import type { GraphSymbol, UseSite } from '../graph';
import type { SourcedGraph } from '../queries/cite';

/** The old or the new side of a review: its graph, and the lines of its changed files. */
export interface ReviewSide extends SourcedGraph {
  lines: Map<string, string[]>;
}

export interface ReviewSides {
  before: ReviewSide;
  after: ReviewSide;
  /** For each renamed file, its path on the other side. */
  newPaths: Map<string, string>;
  oldPaths: Map<string, string>;
}

const longestCall = 40;
const longestHead = 60;
/**
 * Matches a string literal or whitespace. An apostrophe in prose or in a Rust lifetime does not open a
 * string.
 */
const spaceOutsideQuotes =
  /("(?:[^"\\\n]|\\.)*"|`[^`\n]*`|(?<![\w&<])[bfru]{0,2}'(?:[^'\\\n]|\\.)*'(?!\w))|\s+/g;
const commentLine = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$))/;

/** Returns the trailing comments on a symbol's first lines. */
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

/**
 * Returns a symbol's first lines from its name onwards, without comments. Unlike `signature`, this is not
 * truncated.
 */
export function headOf(side: ReviewSide, symbol: GraphSymbol): string {
  const { path, line, column } = symbol;
  const text = (side.lines.get(path)?.slice(line - 1, line + longestHead) ?? []).join('').slice(column - 1);
  return withoutComments(text, commentsIn(side, symbol));
}

export function withoutComments(text: string, comments: readonly string[]): string {
  return comments.reduce((rest, comment) => rest.replace(comment, ''), text).replace(/\/\*.*?\*\//gs, '');
}

/** Removes the whitespace and trailing commas that a formatter could change. */
export function withoutFormatting(text: string): string {
  return text.replace(spaceOutsideQuotes, '$1').replace(/[,;](?=[)\]}>]|$)/g, '');
}

/** Returns the code of a symbol or a file without its nested symbols, comments and formatting. */
export function ownCode(
  { graph, lines }: ReviewSide,
  { path, startLine = 1, endLine }: { path: string; startLine?: number; endLine?: number },
  inner: readonly Pick<GraphSymbol, 'startLine' | 'endLine'>[],
): string {
  const own = (lines.get(path) ?? []).slice(startLine - 1, endLine);
  for (const span of inner)
    own.fill('', Math.max(0, span.startLine - startLine), span.endLine - startLine + 1);
  const code = own.filter((line) => line.trim() !== '' && !commentLine.test(line));
  if (graph.file(path)?.language !== 'python') return withoutFormatting(code.join(''));
  // In Python the level of indentation matters, but its width does not.
  const widths = [...new Set(code.map(indentOf))].sort((one, other) => one - other);
  return code.map((line) => widths.indexOf(indentOf(line)) + withoutFormatting(line)).join('\n');
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Returns a use's line, with the more deeply indented lines after it that hold its arguments. */
export function statementAt({ lines }: ReviewSide, { path, line }: UseSite): string {
  const [first = '', ...rest] = lines.get(path)?.slice(line - 1, line + longestCall) ?? [];
  const end =
    /[{:]\s*$/.test(first) && !/\(\{\s*$/.test(first)
      ? 0
      : rest.findIndex((next) => indentOf(next) <= indentOf(first));
  return [first, ...rest.slice(0, end < 0 ? undefined : end)].join('');
}

/** Checks whether the change added or edited a use. */
export function isUpdated({ before, after, oldPaths }: ReviewSides, use: UseSite): boolean {
  const oldPath = oldPaths.get(use.path) ?? use.path;
  if (before.graph.file(oldPath)?.hash === after.graph.file(use.path)?.hash) return false;
  const now = withoutFormatting(statementAt(after, use));
  const earlier = [...before.graph.usesIn(oldPath), ...before.graph.unresolvedIn(oldPath)];
  return !earlier.some((old) => old.name === use.name && withoutFormatting(statementAt(before, old)) === now);
}
