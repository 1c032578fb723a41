import { diffArrays } from 'diff';
import { type Patch, type PatchLine, splitLines } from '../git/formats/patch';

/** Git takes UTF-16 for binary. With `utf16` set, the hunks are our own and their lines are in UTF-8. */
export interface LinePatch extends Patch {
  utf16?: { mark: string; hasEmptySide: boolean };
}

const marks = { littleEndian: 'fffe', bigEndian: 'feff' };
const comparingBudgetMs = 2000;

function inOrderOf(mark: string, bytes: Buffer): Buffer {
  return mark === marks.bigEndian ? Buffer.from(bytes).swap16() : bytes;
}

function toUtf8(file: Buffer, mark: string): Buffer {
  return Buffer.from(inOrderOf(mark, file.subarray(2)).toString('utf16le'));
}

function toUtf16(text: Buffer, mark: string): Buffer {
  return Buffer.concat([Buffer.from(mark, 'hex'), inOrderOf(mark, Buffer.from(text.toString(), 'utf16le'))]);
}

/**
 * Diffs two UTF-16 files. Returns `null` unless both have one byte order and convert to UTF-8 and back without
 * loss.
 */
export function compareAsUtf16({ version }: Patch, before: Buffer, after: Buffer): LinePatch | null {
  const sides = [before, after].filter(({ length }) => length > 0);
  const mark = Object.values(marks).find((known) => known === sides[0]?.toString('hex', 0, 2));
  if (
    !mark ||
    !sides.every((side) => side.length % 2 === 0 && toUtf16(toUtf8(side, mark), mark).equals(side))
  ) {
    return null;
  }
  const [old = [], now = []] = [before, after].map((side) => splitLines(toUtf8(side, mark)).map(String));
  const lines = diffArrays(old, now, { timeout: comparingBudgetMs })?.flatMap(({ added, removed, value }) => {
    const kind = added ? 'added' : removed ? 'removed' : 'context';
    return value.map((line): PatchLine => ({ kind, bytes: Buffer.from(line) }));
  });
  if (!lines) return null;
  const span = { oldLines: old.length, newLines: now.length };
  const hunk = {
    oldStart: Math.min(1, old.length),
    newStart: Math.min(1, now.length),
    ...span,
    heading: '',
    lines,
  };
  return { version, binary: false, hunks: [hunk], utf16: { mark, hasEmptySide: sides.length < 2 } };
}

/** Converts a file to the encoding of the patch's lines, runs `edit` on it, and converts the result back. */
export function editAsPatched(file: Buffer, { utf16 }: LinePatch, edit: (text: Buffer) => Buffer): Buffer {
  if (!utf16) return edit(file);
  const edited = edit(toUtf8(file, utf16.mark));
  return edited.length === 0 && utf16.hasEmptySide ? edited : toUtf16(edited, utf16.mark);
}
