import { findNodeAtLocation, type Node as JsonNode, type ParseError, parseTree } from 'jsonc-parser';

/** One line of a cell as JSON writes it, with its escapes and without its line break. */
interface CellLine {
  start: number;
  text: string;
}

/** The magics that run the rest of their cell as Python. */
const runsPython = /^\s*%%(?:time|timeit|capture|prun|debug)\b/;

const textAt = (node: JsonNode | undefined, ...path: string[]): unknown =>
  node && findNodeAtLocation(node, path)?.value;

/** Splits the strings of a cell's source into lines. Most notebooks have one string for each. */
function linesOf(json: string, source: JsonNode | undefined): CellLine[] {
  return (source?.type === 'string' ? [source] : (source?.children ?? [])).flatMap(({ offset, length }) => {
    const content = json.slice(offset + 1, offset + length - 1);
    const breaks = [...content.matchAll(/\\./g)].filter(([sign]) => sign === '\\n').map(({ index }) => index);
    const lines = [-2, ...breaks].map((before, position) => ({
      start: offset + before + 3,
      text: content.slice(before + 2, breaks[position]).replace(/(?<!\\)\\r$/, ''),
    }));
    return lines.filter(({ text }) => text !== '');
  });
}

/** Returns the lines of a notebook's Python cells, or `undefined` if it is not valid or not in Python. */
export function codeLinesOf(json: string): CellLine[] | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(json, errors);
  const cells =
    root && (findNodeAtLocation(root, ['cells']) ?? findNodeAtLocation(root, ['worksheets', 0, 'cells']));
  const language =
    textAt(root, 'metadata', 'kernelspec', 'language') ?? textAt(root, 'metadata', 'language_info', 'name');
  if (!cells || errors.length > 0 || !/python/i.test(String(language ?? 'python'))) return undefined;
  return (cells.children ?? []).flatMap((cell) => {
    if (textAt(cell, 'cell_type') !== 'code') return [];
    const lines = linesOf(json, findNodeAtLocation(cell, ['source']) ?? findNodeAtLocation(cell, ['input']));
    const first = lines[0]?.text ?? '';
    return /^\s*%%/.test(first) && !runsPython.test(first) ? [] : lines;
  });
}
