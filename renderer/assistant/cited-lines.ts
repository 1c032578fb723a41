import type { CitationCheck } from '../../core/schemas/citation';
import type { DiffLine } from '../diff/lines/layout';

/**
 * The lines of a diff that a citation names, or none. One side of the diff must be exactly the cited file's
 * text, so that another line with the same number or the same content is never mistaken for them.
 */
export function citedLines(
  lines: readonly DiffLine[],
  { state, file, startLine, endLine }: CitationCheck,
  mayMove: boolean,
): DiffLine[] {
  if (!file || !(state === 'current' || (state === 'moved' && mayMove))) return [];
  const texts = file.text.split(/\r?\n/).map((text) => text.replaceAll('\r', '␍'));
  const sides = [
    ['removed', 'newNumber'],
    ['added', 'oldNumber'],
  ] as const;
  for (const [otherKind, number] of sides) {
    const side = lines.filter(({ kind }) => kind !== otherKind);
    const cited = side.filter((line) => line[number] >= startLine && line[number] <= endLine);
    if (cited.length > 0 && side.every((line) => texts[line[number] - 1] === line.text)) return cited;
  }
  return [];
}
