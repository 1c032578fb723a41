const mostLines = 14;

/** A `#` needs a space after it, or it would take in private fields and the preprocessor's lines. */
const lineComment = /^\s*(?:\/\/[/!]?|#+(?=\s|$)) ?/;
const blockCommentLine = /^\s*(?:\/\*|\*(?:[\s/]|$))/;
const annotation = /^\s*(?:@\w|#\[|\[\w)/;

function commentAbove(lines: readonly string[], startLine: number): string[] {
  let end = startLine - 1;
  while (annotation.test(lines[end - 1] ?? '')) end--;
  const above = lines.slice(0, end).map((line) => line.trimEnd());
  if (!above.at(-1)?.endsWith('*/')) {
    const start = above.findLastIndex((line) => !lineComment.test(line)) + 1;
    return above.slice(start).map((line) => line.replace(lineComment, ''));
  }
  const start = above.findLastIndex((line) => line.includes('/*') && !/^\s*\*/.test(line));
  // A comment that follows code on its line is about that code.
  if (!above[start]?.trimStart().startsWith('/*')) return [];
  return above.slice(start).map((line) => line.replace(/\s*\*+\/$/, '').replace(/^\s*(?:\/\*+!?|\*) ?/, ''));
}

function docstringOf(body: string): string[] {
  const [, , text] = /^:?\s*[rRuU]?("""|''')(.*?)\1/s.exec(body) ?? [];
  const [first, ...rest] = text?.split(/\r?\n/) ?? [];
  const indent = Math.min(...rest.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return first === undefined ? [] : [first, ...rest.map((line) => line.slice(indent))];
}

interface SymbolLines {
  startLine: number;
  endLine: number;
  bounds: readonly [start: number, bodyLine: number, bodyColumn: number, end: number];
}

/** Returns the start of a symbol's docstring, or of the comment above it, without the comment's marks. */
export function docOf(lines: readonly string[], { startLine, endLine, bounds }: SymbolLines): string {
  const [, bodyLine, bodyColumn] = bounds;
  const body = lines.slice(bodyLine - 1, endLine).join('');
  const docstring = docstringOf(body.slice(bodyColumn - 1));
  const text = (docstring.length > 0 ? docstring : commentAbove(lines, startLine)).join('\n').trim();
  const all = text.split('\n');
  return all.length > mostLines ? `${all.slice(0, mostLines).join('\n').trimEnd()} …` : text;
}

/** Returns the first line of the comment that is directly above a line, or else that line. */
export function startOfComment(lines: readonly string[], line: number): number {
  const isComment = (text = '') => lineComment.test(text) || blockCommentLine.test(text);
  let start = line;
  while (isComment(lines[start - 2])) start--;
  return start;
}
