import type { SideName } from '../../core/schemas/conflict';
import { compareWords, type Span } from '../editor/changed-words';

type Versions = Record<SideName, readonly string[]> & { base: readonly string[] | null };

/**
 * The words that each side changed, for each of its lines, and those of the base that either side replaced. With no base
 * to compare with, the words in which the sides differ.
 */
export function wordsInConflict({ base, ours, theirs }: Versions): Record<'base' | SideName, Span[][]> {
  if (!base?.length) {
    const spans = compareWords(ours, theirs);
    return { base: [], ours: spans.slice(0, ours.length), theirs: spans.slice(ours.length) };
  }
  const [mine, yours] = [compareWords(base, ours), compareWords(base, theirs)];
  return {
    base: base.map((_, index) => [...(mine[index] ?? []), ...(yours[index] ?? [])]),
    ours: mine.slice(base.length),
    theirs: yours.slice(base.length),
  };
}

export function wordDecorations(startLine: number, lines: readonly Span[][], name: 'base' | SideName) {
  return lines.flatMap((spans, index) =>
    spans.map(([start, end]) => ({
      range: {
        startLineNumber: startLine + index,
        startColumn: start + 1,
        endLineNumber: startLine + index,
        endColumn: end + 1,
      },
      options: { inlineClassName: `conflict-word ${name}` },
    })),
  );
}
