import { compareWords, type Span } from '../../editor/changed-words';
import { type ChangeBlock, counterpart, type DiffLine } from './layout';

const mostLinesTogether = 40;

const known = new WeakMap<DiffLine, Span[]>();

function compare({ removed, added }: ChangeBlock): void {
  const spans = compareWords(
    removed.map(({ text }) => text),
    added.map(({ text }) => text),
  );
  for (const [index, line] of [...removed, ...added].entries()) known.set(line, spans[index] ?? []);
}

/** The words of a removed or added line that the other side of its change does not have. */
export function changedWords(line: DiffLine): Span[] {
  const { change } = line;
  const opposite = counterpart(line);
  if (!change?.removed.length || !change.added.length) return [];
  if (!known.has(line)) {
    if (change.removed.length + change.added.length <= mostLinesTogether) compare(change);
    else if (opposite && line.kind === 'added') compare({ removed: [opposite], added: [line] });
    else if (opposite) compare({ removed: [line], added: [opposite] });
  }
  return known.get(line) ?? [];
}
