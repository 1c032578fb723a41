import { type Hunk, type PatchLine, splitLines } from '../git/formats/patch';
import type { LineSelection } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { type Block, lineEnd, placeLines, withoutLineEnd } from './place-lines';
import { editAsPatched, type LinePatch } from './utf16';

export type PickedLines = Pick<LineSelection, 'removed' | 'added'>;

/** Yields each line of the hunks, with its number on the old and on the new side. */
function* numberLines(hunks: readonly Hunk[]) {
  for (const hunk of hunks) {
    const next = {
      removed: hunk.oldStart + (hunk.oldLines === 0 ? 1 : 0),
      added: hunk.newStart + (hunk.newLines === 0 ? 1 : 0),
    };
    for (const line of hunk.lines) {
      yield { line, at: { ...next } };
      if (line.kind !== 'added') next.removed++;
      if (line.kind !== 'removed') next.added++;
    }
  }
}

/** Selects every changed line of these hunks. */
export function linesOfHunks(hunks: readonly Hunk[]): PickedLines {
  const lines: PickedLines = { removed: [], added: [] };
  for (const { line, at } of numberLines(hunks)) {
    if (line.kind !== 'context') lines[line.kind].push(at[line.kind]);
  }
  return lines;
}

/** Joins lines into a file. A line that is no longer the last gets its neighbour's line end. */
function joinLines(lines: readonly Buffer[]): Buffer {
  return Buffer.concat(
    lines.flatMap((line, index) => {
      const below = lines[index + 1];
      if (!below || lineEnd(line)) return [line];
      return [line, Buffer.from(lineEnd(below) || lineEnd(lines[index - 1] ?? line) || '\n')];
    }),
  );
}

/**
 * Applies the picked changes to `file`, which holds the patch's `side` lines. Unpicked lines keep the file's own
 * bytes.
 */
function rewrite(file: Buffer, hunks: readonly Hunk[], picked: PickedLines, side: keyof PickedLines): Buffer {
  const source = splitLines(file);
  const isPicked = { removed: new Set(picked.removed), added: new Set(picked.added) };
  const pieces: Buffer[][] = [];
  let block: Block = { present: [], incoming: [] };
  let passed = 0;
  for (const { line, at } of numberLines(hunks)) {
    if (line.kind === 'context') continue;
    const position = at[side] - 1;
    if (position > passed) {
      pieces.push(placeLines(block), source.slice(passed, position));
      block = { present: [], incoming: [] };
      passed = position;
    }
    const picked = isPicked[line.kind].has(at[line.kind]);
    if (line.kind === side) block.present.push({ bytes: source[passed++] ?? line.bytes, picked });
    else block.incoming.push({ bytes: line.bytes, picked });
  }
  return joinLines([...pieces, placeLines(block), source.slice(passed)].flat());
}

/** Returns the patch's old side with only the picked changes made. */
export function applyLines(oldBytes: Buffer, patch: LinePatch, picked: PickedLines): Buffer {
  return editAsPatched(oldBytes, patch, (file) => rewrite(file, patch.hunks, picked, 'removed'));
}

/** Returns the patch's new side with only the picked changes reverted. */
export function revertLines(newBytes: Buffer, patch: LinePatch, picked: PickedLines): Buffer {
  return editAsPatched(newBytes, patch, (file) => rewrite(file, patch.hunks, picked, 'added'));
}

function withCrlf(line: PatchLine): PatchLine {
  if (lineEnd(line.bytes) !== '\n') return line;
  return { ...line, bytes: Buffer.concat([withoutLineEnd(line.bytes), Buffer.from('\r\n')]) };
}

/** Gives a hunk the line ends that most of its lines have on disk, which Git may have converted in the patch. */
function asOnDisk(hunk: Hunk, onDisk: readonly Buffer[], path: string): Hunk {
  let crlfMajority = 0;
  for (const { line, at } of numberLines([hunk])) {
    if (line.kind === 'removed') continue;
    const actual = onDisk[at.added - 1];
    if (!actual || !withoutLineEnd(actual).equals(withoutLineEnd(line.bytes))) {
      throw new Refusal(
        'invalid_state',
        msg`Git converts ${path} as it reads it, so its diff does not show the lines on disk.`,
        msg`Discard the whole file, or change it in an editor.`,
      );
    }
    if (lineEnd(actual)) crlfMajority += actual.length > line.bytes.length ? 1 : -1;
  }
  return crlfMajority > 0 ? { ...hunk, lines: hunk.lines.map(withCrlf) } : hunk;
}

/** Returns a working file with the selected unstaged changes reverted, and every other byte unchanged. */
export function discardLines(onDisk: Buffer, patch: LinePatch, selection: LineSelection): Buffer {
  return editAsPatched(onDisk, patch, (file) => {
    const lines = splitLines(file);
    const hunks = patch.hunks.map((hunk) => asOnDisk(hunk, lines, selection.path));
    return rewrite(file, hunks, selection, 'added');
  });
}
