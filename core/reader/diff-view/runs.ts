import type { Hunk } from '../../git/patch';
import type { Run, SideEncoding, TextDiff } from '../../schemas/diff';
import { decodeAs, detectEncoding } from '../decode';

type DecodedRuns = Pick<TextDiff, 'runs' | 'encodings'>;
type ByteRun = Omit<Run, 'lines'> & { lines: Buffer[] };

function encodingOf(bytes: Buffer | null): SideEncoding | null {
  const detected = bytes?.length ? detectEncoding(bytes) : null;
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
export function decodeHunks(hunks: readonly Hunk[]): DecodedRuns {
  const runs = hunks.flatMap(byteRuns).map(({ lines, ...run }) => ({ ...run, bytes: Buffer.concat(lines) }));
  const without = (other: Run['kind']) =>
    encodingOf(Buffer.concat(runs.flatMap(({ kind, bytes }) => (kind === other ? [] : [bytes]))));
  const encodings = { before: without('added'), after: without('removed') };
  return {
    encodings,
    runs: runs.map(({ bytes, ...run }) => {
      const side = run.kind === 'removed' ? encodings.before : encodings.after;
      return { ...run, lines: decodeAs(bytes, side?.encoding ?? 'utf-8').split(/(?<=\n)/) };
    }),
  };
}
