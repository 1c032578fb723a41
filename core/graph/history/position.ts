import { fullName } from '../../schemas/graph';
import type { GraphSymbol } from '../graph';
import type { SourceText } from '../syntax/source-text';

const linesAround = 2;

/** Where a symbol is in one version of its file, in a form that can be found again without parsing. */
export interface Position {
  /** Its qualified name. */
  name: string;
  line: number;
  /** Its lines with their neighbours, which show that it neither starts earlier nor ends later. */
  passage: string;
  /** How many lines of the passage come before `line`. */
  linesAbove: number;
  /** The lines that declare the types and functions around it. */
  holders: string[];
}

/** A file's lines between two marks, so that a passage can include the start or the end of the file. */
function markedLines({ lines }: SourceText): string[] {
  return ['\0\n', ...lines, '\0'];
}

export function positionOf(symbol: GraphSymbol, source: SourceText): Position {
  const lines = markedLines(source);
  const reach = (from: number, step: 1 | -1) => {
    let at = from;
    for (let left = linesAround; left > 0 && lines[at + step] !== undefined; at += step)
      if (lines[at + step]?.trim()) left--;
    return at;
  };
  const [first, last] = [reach(symbol.startLine, -1), reach(symbol.endLine, 1)];
  const holders: string[] = [];
  for (let holder = symbol.parent; holder; holder = holder.parent) holders.push(lines[holder.line] ?? '');
  const passage = lines.slice(first, last + 1).join('');
  return { name: fullName(symbol), line: symbol.line, passage, linesAbove: symbol.line - first, holders };
}

/** Finds a symbol in another version of its file, if it is plainly the same there. Most commits need no more. */
export function findUnchanged(position: Position, source: SourceText): Position | undefined {
  const text = `\n${markedLines(source).join('')}`;
  const passage = `\n${position.passage}`;
  const start = text.indexOf(passage);
  if (start < 0 || text.includes(passage, start + 1)) return undefined;
  const above = text.slice(0, start + passage.length);
  if (!position.holders.every((holder) => above.includes(`\n${holder}`))) return undefined;
  return { ...position, line: text.slice(0, start).split('\n').length - 1 + position.linesAbove };
}
