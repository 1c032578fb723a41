import { diffArrays } from 'diff';
import type { Hunk } from '../../git/formats/patch';
import type { LineRun, SideEncoding, Sides, TextDiff } from '../../schemas/diff';
import type { Encoding } from '../../schemas/reading';
import { decodeAs, detectEncoding, linesOf } from '../decode';

type DecodedRuns = Pick<TextDiff, 'runs' | 'encodings'>;
type ByteRun = Omit<LineRun, 'lines'> & { lines: Buffer[] };

const comparingBudgetMs = 200;

function encodingOf(bytes: Buffer | null, declared?: Encoding): SideEncoding | null {
  const detected = bytes?.length ? detectEncoding(bytes, declared) : null;
  return detected && { ...detected, hasMark: bytes?.toString('hex', 0, 3) === 'efbbbf' };
}

function byteRuns({ lines, oldStart, oldLines, newStart, newLines }: Hunk): ByteRun[] {
  const next = { oldStart: oldStart + (oldLines ? 0 : 1), newStart: newStart + (newLines ? 0 : 1) };
  const runs: ByteRun[] = [];
  for (const { kind, bytes } of lines) {
    const run = runs.at(-1);
    if (run?.kind === kind) run.lines.push(bytes);
    else runs.push({ kind, ...next, lines: [bytes] });
    if (kind !== 'added') next.oldStart++;
    if (kind !== 'removed') next.newStart++;
  }
  return runs;
}

/** Git's hunks as text. Each side has its own encoding, since a commit may convert a file. */
export function decodeHunks(hunks: readonly Hunk[], declared?: Encoding): DecodedRuns {
  const runs = hunks.flatMap(byteRuns).map(({ lines, ...run }) => ({ ...run, bytes: Buffer.concat(lines) }));
  const without = (other: LineRun['kind']) =>
    encodingOf(Buffer.concat(runs.flatMap(({ kind, bytes }) => (kind === other ? [] : [bytes]))), declared);
  const encodings = { before: without('added'), after: without('removed') };
  // Two guesses that differ are no evidence of a conversion.
  if (encodings.before?.unsure && encodings.after?.unsure)
    encodings.before.encoding = encodings.after.encoding;
  return {
    encodings,
    runs: runs.map(({ bytes, ...run }) => {
      const side = run.kind === 'removed' ? encodings.before : encodings.after;
      return { ...run, lines: decodeAs(bytes, side?.encoding ?? 'utf-8').split(/(?<=\n)/) };
    }),
  };
}

/** Compares UTF-16 files, which Git treats as binary. Returns `null` unless one side is UTF-16 and both are text. */
export function compareUtf16(
  sides: Sides<Buffer>,
  version: string,
  ignoreWhitespace: boolean,
): (DecodedRuns & Pick<TextDiff, 'version'>) | null {
  const encodings = { before: encodingOf(sides.before), after: encodingOf(sides.after) };
  const names = ['before', 'after'] as const;
  if (names.some((name) => sides[name]?.length && !encodings[name])) return null;
  if (!names.some((name) => encodings[name]?.encoding.startsWith('utf-16'))) return null;

  const [before = [], after = []] = names.map((name) =>
    linesOf(decodeAs(sides[name] ?? Buffer.of(), encodings[name]?.encoding ?? 'utf-8')),
  );
  const compared = (lines: string[]) =>
    ignoreWhitespace ? lines.map((line) => line.replace(/\s/g, '')) : lines;
  const found = diffArrays(compared(before), compared(after), { timeout: comparingBudgetMs });
  const changes = found ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  const next = { oldStart: 1, newStart: 1 };
  const runs = changes.map(({ removed, added, count }): LineRun => {
    const [lines, start] = removed ? [before, next.oldStart - 1] : [after, next.newStart - 1];
    const kind = removed ? 'removed' : added ? 'added' : 'context';
    const run = { kind, ...next, lines: lines.slice(start, start + count) } as const;
    if (!added) next.oldStart += count;
    if (!removed) next.newStart += count;
    return run;
  });
  const isConverted =
    encodings.before && encodings.after && encodings.before.encoding !== encodings.after.encoding;
  return {
    encodings,
    runs: runs.some(({ kind }) => kind !== 'context') ? runs : [],
    // Staging compares the same lines in the same way, so their numbers agree.
    version: found && !isConverted ? version : null,
  };
}
