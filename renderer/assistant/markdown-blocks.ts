/** Matches Markdown that can span a blank line, other than a list or an unindented fence. */
const farReaching = /\]:|^[ >*+\-\d.)]*<|^[ >*+\-\d.)]+(?:```|~~~)/m;
const continuation = /^(?:\s|[-*+](?:\s|$)|\d+[.)](?:\s|$))/;

/**
 * Splits Markdown into blocks that render the same alone as together, so that only the last block of a
 * streaming answer is rendered again. If that is not certain, the text stays in one block.
 */
export function blocksOf(markdown: string): string[] {
  if (farReaching.test(markdown)) return [markdown];
  const blocks: string[][] = [[]];
  let fence = '';
  let isAfterBlank = false;
  for (const line of markdown.split('\n')) {
    if (!fence && isAfterBlank && line && !continuation.test(line)) blocks.push([]);
    blocks.at(-1)?.push(line);
    const [, marks = '', rest = ''] = /^(`{3,}(?=[^`]*$)|~{3,})(.*)/.exec(line) ?? [];
    if (!fence) fence = marks;
    else if (marks.startsWith(fence) && !rest.trim()) fence = '';
    isAfterBlank = line === '';
  }
  return blocks.map((lines) => lines.join('\n'));
}
