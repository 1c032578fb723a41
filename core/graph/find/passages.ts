import { fullName } from '../../schemas/graph';
import type { GraphSymbol } from '../graph';
import { isCallable, isType } from '../queries/symbols';

/** A named thing in a file: a symbol, or a section of a document. Lines count from 1. */
export interface Definition {
  name: string;
  /** The name with its container, as results show it. A section has none. */
  symbol?: string;
  container?: string | undefined;
  kind: 'type' | 'function' | 'value' | 'section';
  line: number;
  startLine: number;
  /** Absent if only the next definition shows where this one ends. */
  endLine?: number;
  isTest?: boolean;
}

/** A run of lines that is ranked as one, with the definition that it belongs to. */
interface Passage {
  startLine: number;
  endLine: number;
  owner: Definition | undefined;
}

const longestPassage = 60;
/** A value that takes more lines than this, such as a table, is a passage of its own. */
const longestSmallValue = 5;

const commentLine = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:[\s#!]|$)|--|;;|<!--|\{-|\(\*|%\s)/;
const annotationLine = /^\s*(?:@|#\[|\[[A-Z])/;

export function definitionsOfSymbols(symbols: readonly GraphSymbol[]): Definition[] {
  return symbols.map((symbol) => ({
    name: symbol.name,
    symbol: fullName(symbol),
    container: symbol.container,
    kind: isType(symbol) ? 'type' : isCallable(symbol) ? 'function' : 'value',
    line: symbol.line,
    startLine: symbol.startLine,
    endLine: symbol.endLine,
    isTest: symbol.test,
  }));
}

const modifiers = String.raw`^\s*(?:(?:pub|public|private|protected|local|export|final|sealed|abstract|case|implicit|override|inline|static)\s+)*`;
const keywordDefinitions = [
  [
    'type',
    'class|object|trait|interface|struct|enum|module|defmodule|defprotocol|data|newtype|message|service',
  ],
  ['function', 'def|defp|defmacrop?|defn|defun|fn|fun|func|function|sub|proc|rpc'],
] as const;
const guessedDefinitions = [
  ...keywordDefinitions.map(
    ([kind, keywords]) => [kind, new RegExp(String.raw`${modifiers}(?:${keywords})\s+([\w.:-]*\w)`)] as const,
  ),
  ['type', /^\s*(?:pub )?const (\w+) = (?:\w+ )?(?:struct|enum|union)\b/],
  ['function', /^\s*(?:local )?([\w.]+) = function\b/],
  ['function', /^([\w:-]+)(?: ::\s| ?\(\)\s*(?:\{|$))/],
] as const;

/** Finds definitions by their keywords, in a language that the graph does not parse. */
export function guessDefinitions(lines: readonly string[]): Definition[] {
  return lines.flatMap((text, index) => {
    for (const [kind, pattern] of guessedDefinitions) {
      const symbol = pattern.exec(text.slice(0, 200))?.[1];
      const name = symbol?.split(/[.:]/).at(-1);
      if (symbol && name) return { name, symbol, kind, line: index + 1, startLine: index + 1 };
    }
    return [];
  });
}

/** Finds the headings of Markdown, reStructuredText and AsciiDoc. */
export function findHeadings(lines: readonly string[]): Definition[] {
  let isFenced = false;
  return lines.flatMap((text, index) => {
    if (/^\s*(?:```|~~~)(?![`~]{3})/.test(text)) isFenced = !isFenced;
    const isUnderlined = /^[\p{L}\d`]/u.test(text) && /^([=~^-])\1{2,}\s*$/.test(lines[index + 1] ?? '');
    const name = isUnderlined ? text : /^(?:#{1,6}|={1,6}) (.*)/.exec(text)?.[1];
    return name && !isFenced ? { name, kind: 'section', line: index + 1, startLine: index + 1 } : [];
  });
}

/** Returns the definition that each line belongs to. The comment above a definition is part of it. */
function ownersOf(lines: readonly string[], definitions: readonly Definition[]) {
  const owners = new Array<Definition | undefined>(lines.length).fill(undefined);
  const sorted = definitions.toSorted(
    (one, other) => one.startLine - other.startLine || (other.endLine ?? 0) - (one.endLine ?? 0),
  );
  const lengthOf = ({ startLine, endLine = Infinity }: Definition) => endLine - startLine + 1;
  for (const [index, definition] of sorted.entries()) {
    const { kind, startLine, endLine = (sorted[index + 1]?.startLine ?? Infinity) - 1 } = definition;
    const outer = owners[startLine - 1];
    if (kind === 'value' && lengthOf(definition) <= longestSmallValue) continue;
    if (outer?.kind === 'function' && lengthOf(outer) <= longestPassage) continue;
    let first = startLine - 1;
    const isAttached = (line = '') => commentLine.test(line) || annotationLine.test(line);
    while (kind !== 'section' && isAttached(lines[first - 1])) first--;
    owners.fill(definition, first, endLine);
  }
  return owners;
}

/** Divides a file into passages, at its definitions, and at blank lines within a long one. */
export function splitIntoPassages(lines: readonly string[], definitions: readonly Definition[]): Passage[] {
  const owners = ownersOf(lines, definitions);
  const passages: Passage[] = [];
  for (const [index, text] of lines.entries()) {
    if (text.trim() === '') continue;
    const [last, line] = [passages.at(-1), index + 1];
    const room = last?.endLine === index ? longestPassage : longestPassage * 0.6;
    if (last && last.owner === owners[index] && line - last.startLine < room) last.endLine = line;
    else passages.push({ startLine: line, endLine: line, owner: owners[index] });
  }
  return passages;
}
