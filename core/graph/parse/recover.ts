import type { Node } from 'web-tree-sitter';
import { blank } from './blank';

/** A range of lines, counted from 0. `end` is not in it. */
interface Lines {
  start: number;
  end: number;
}

/** What parsing found in a text with errors. */
interface Damage {
  /** The lines of each error. */
  errors: Lines[];
  /** The text has a bracket that is not paired, so the code itself is probably at fault, and not the grammar. */
  hasUnpaired: boolean;
  /** The lines that begin inside a string or a comment, and whose indentation means nothing. */
  quoted: Set<number>;
}

/** Where brackets pair up, an error this short has been contained by the parser, which lost nothing around it. */
const maxContainedLines = 12;
/** How many times a file's length may be parsed in search of its errors. */
const maxEffort = 8;

const continuation =
  /^\s*(?:[)\]}{>.:?|&#]|(?:else|elif|elsif|except|catch|finally|rescue|ensure|when|where|case|default|end)\b)/;
const prefix = /^\s*(?:@[\w.]+(?:\(.*\))?|#?\[.*\]|template\s*<.*>)\s*$/;

const linesOf = ({ startPosition, endPosition }: Node): Lines => ({
  start: startPosition.row,
  end: endPosition.row + 1,
});

const quotedText = /"(?:\\.|[^"\\\n])*"|'\\?.'|\/\/.*|\/\*[\s\S]*?\*\//g;

function isBalanced(text: string): boolean {
  const code = text.replace(quotedText, '');
  return ['()', '[]', '{}'].every(
    ([open = '', close = '']) => code.split(open).length === code.split(close).length,
  );
}

function errorsIn(node: Node): Lines[] {
  if (node.isError) return [linesOf(node)];
  // A block that is never closed swallows all that follows it.
  if (node.isMissing) return [linesOf(node.type === '}' ? (node.parent ?? node) : node)];
  return node.children.filter(({ hasError }) => hasError).flatMap(errorsIn);
}

/** Describes a tree's errors, or returns `undefined` if the parser contained them all. */
export function damageOf(root: Node): Damage | undefined {
  const errors = root.hasError ? errorsIn(root) : [];
  const hasUnpaired = errors.length > 0 && !isBalanced(root.text);
  if (!hasUnpaired && errors.every(({ start, end }) => end - start <= maxContainedLines)) return undefined;
  const texts = root.descendantsOfType(
    root.tree.language.types.filter((type) => /string|comment|heredoc/.test(type)),
  );
  // After an error, a scanner may take the rest of the file for a string's content.
  const quoted = texts
    .filter(({ hasError, type }) => !hasError && !type.endsWith('content'))
    .map(linesOf)
    .flatMap(({ start, end }) => Array.from({ length: end - start - 1 }, (_, index) => start + 1 + index));
  return { errors, hasUnpaired, quoted: new Set(quoted) };
}

/**
 * Returns the text with the statements that do not parse blanked out. Indentation shows where a statement ends,
 * whatever its brackets say. Each suspect is parsed alone, inside the first and last lines of the blocks around it.
 */
export function withoutBrokenStatements(
  text: string,
  { errors, quoted }: Damage,
  parses: (text: string) => boolean,
): string {
  const lines = text.split('\n');
  const indents = lines.map((line, index) =>
    quoted.has(index) || !/\S/.test(line) ? Infinity : line.search(/\S/),
  );
  const indexesOf = ({ start, end }: Lines) =>
    Array.from({ length: end - start }, (_, index) => start + index);
  const indentOf = (range: Lines) =>
    indexesOf(range).reduce((least, index) => Math.min(least, indents[index] ?? 0), Infinity);
  const textOf = (indexes: number[]) =>
    indexes
      .sort((a, b) => a - b)
      .map((index) => lines[index])
      .join('\n');
  let effort = text.length * maxEffort + 10_000;

  function isSound(indexes: number[]): boolean {
    if (effort <= 0) return true;
    const code = `${textOf(indexes)}\n`;
    effort -= code.length;
    return parses(code);
  }

  function statementsIn(range: Lines): Lines[] {
    const indent = indentOf(range);
    const starts = indexesOf(range).filter(
      (index) =>
        index === range.start ||
        (indents[index] === indent &&
          !continuation.test(lines[index] ?? '') &&
          !prefix.test(lines[index - 1] ?? '')),
    );
    return starts.map((start, position) => ({ start, end: starts[position + 1] ?? range.end }));
  }

  /** Returns the lines that may make up a statement without its blocks. A header may continue on indented lines. */
  function framesOf(statement: Lines): number[][] {
    const [all, indent] = [indexesOf(statement), indentOf(statement)];
    const headerEnds = [/\{\s*$/, /:\s*$/].flatMap(
      (end) => all.find((index) => end.test(lines[index] ?? '')) ?? [],
    );
    return [-1, ...headerEnds].map((end) => all.filter((index) => indents[index] === indent || index <= end));
  }

  /** Returns the lines after a statement's real end, if they only seemed to continue it, as a spare `}` does. */
  function strayEndOf({ start, end }: Lines, around: number[]): Lines | undefined {
    const last = indexesOf({ start, end }).find(
      (index) => indents[index] === indents[start] && isBalanced(lines.slice(start, index + 1).join('\n')),
    );
    const isComplete = last !== undefined && isSound([...around, ...indexesOf({ start, end: last + 1 })]);
    return isComplete ? { start: last + 1, end } : undefined;
  }

  function remove(statement: Lines): void {
    for (const index of indexesOf(statement)) lines[index] = blank(lines[index] ?? '');
    // Once the whole text parses, nothing else is at fault, and the search ends.
    if (isSound([...lines.keys()])) effort = 0;
  }

  function repair(statement: Lines, around: number[]): void {
    const isSuspect = errors.some(({ start, end }) => start < statement.end && statement.start < end);
    if (!isSuspect || isSound([...around, ...indexesOf(statement)])) return;
    const frame = framesOf(statement).find((indexes) => isSound([...around, ...indexes]));
    if (!frame) {
      // With its brackets paired, a long statement does no harm to others, and the parser may make something of it.
      const isLong =
        indexesOf(statement).filter((index) => indents[index] === indents[statement.start]).length > 1;
      if (!isLong || !isBalanced(textOf(indexesOf(statement))))
        remove(strayEndOf(statement, around) ?? statement);
      return;
    }
    for (const [position, line] of frame.entries()) {
      const body = { start: line + 1, end: frame[position + 1] ?? statement.end };
      if (indentOf(body) < Infinity)
        for (const inner of statementsIn(body)) repair(inner, [...around, ...frame]);
    }
  }

  // Without its opening tag, PHP is only text.
  const opening = text.startsWith('<?') ? [0] : [];
  for (const statement of statementsIn({ start: opening.length, end: lines.length }))
    repair(statement, opening);
  return lines.join('\n');
}
