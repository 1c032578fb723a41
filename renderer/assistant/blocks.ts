/** What can reach across a blank line, other than a list or a fence at the margin. */
const farReaching = /\]:|^[ >*+\-\d.)]*<|^[ >*+\-\d.)]+(?:```|~~~)/m;
const continuation = /^(?:\s|[-*+](?:\s|$)|\d+[.)](?:\s|$))/;

/**
 * Cuts Markdown into parts that read the same alone as together, so that a streaming answer has only its last
 * part drawn again. Where that is in doubt, it stays whole.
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
