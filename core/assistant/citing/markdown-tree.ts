import type { Nodes } from 'mdast';

/** Offsets into the Markdown. */
export interface Span {
  start: number;
  end: number;
}

export function descendants(node: Nodes): Nodes[] {
  return [node, ...('children' in node ? node.children.flatMap(descendants) : [])];
}

export function spanOf({ position }: Nodes): Span {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

/** Replaces spans, which are in order and apart. With `part`, gives only that part of the result. */
export function replaceSpans<Found extends Span>(
  markdown: string,
  spans: readonly Found[],
  write: (span: Found, before: string) => string,
  part: Span = { start: 0, end: markdown.length },
): string {
  let [text, from] = ['', part.start];
  for (const span of spans.filter(({ end }) => end > part.start && end <= part.end)) {
    const before = markdown.slice(0, span.start);
    const written = write(span, before);
    // Before a link, `!` would make it an image and `\` would undo it. Two that touch need a space.
    const gap = (written.startsWith('[') && /[!\\]$/.test(before)) || span.start === span.end ? ' ' : '';
    text += before.slice(from) + gap + written;
    from = span.end;
  }
  return text + markdown.slice(from, part.end);
}
