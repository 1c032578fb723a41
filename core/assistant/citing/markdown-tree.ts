import type { Nodes } from 'mdast';

/** A range of offsets in a Markdown text. */
export interface MarkdownSpan {
  start: number;
  end: number;
}

export function descendants(node: Nodes): Nodes[] {
  return [node, ...('children' in node ? node.children.flatMap(descendants) : [])];
}

export function spanOf({ position }: Nodes): MarkdownSpan {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

/**
 * Replaces spans, which must be in order and not overlap. With `part`, it returns only that part of the
 * result.
 */
export function replaceSpans<Found extends MarkdownSpan>(
  markdown: string,
  spans: readonly Found[],
  write: (span: Found, before: string) => string,
  part: MarkdownSpan = { start: 0, end: markdown.length },
): string {
  let [text, from] = ['', part.start];
  for (const span of spans.filter(({ end }) => end > part.start && end <= part.end)) {
    const before = markdown.slice(0, span.start);
    const written = write(span, before);
    // A space is added after `!` or `\`, which would turn a link into an image or escape it, and between
    // adjacent citations.
    const gap = (written.startsWith('[') && /[!\\]$/.test(before)) || span.start === span.end ? ' ' : '';
    text += before.slice(from) + gap + written;
    from = span.end;
  }
  return text + markdown.slice(from, part.end);
}

export function isProse({ type }: Nodes): boolean {
  return type === 'paragraph' || type === 'heading';
}
