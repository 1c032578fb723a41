import { structuredPatch } from 'diff';
import { hunkId, lineKinds, type Patch, type PatchLine } from '../../git/formats/patch';
import type { Repository } from '../../git/repository';
import { headingOf } from '../../schemas/heading';
import type { DiffHunk } from '../../schemas/reading';
import { cutAt, withoutLineEnd } from '../../schemas/text';
import { sharedHunkId } from '../../settings/keyed-hash';
import { decodeAs, linesOf } from '../decode';
import { sha256Of } from '../file-bytes';
import { citeText, type TextFile } from '../read-text';

/** The two versions of a changed file. A side is `null` if the file does not exist there. */
export interface TextSides {
  before: TextFile | null;
  after: TextFile | null;
  /** Set if `after` was converted to the form that Git stores. A citation must then refer to this file on disk. */
  onDisk?: TextFile;
}

interface Line {
  kind: PatchLine['kind'];
  text: string;
  /** Its line number on each side, or the number that it would have. */
  oldLine: number;
  newLine: number;
}

/** A hunk, or as much of a long one as is shown at once. */
interface Part {
  id: string;
  lines: Line[];
}

interface HunkLayout {
  id: string;
  oldLine: number;
  newLine: number;
  kinds: PatchLine['kind'][];
}

const partLimit = { lines: 200, characters: 12_000 };
const longestLine = 2000;
const comparingBudgetMs = 1000;
const signs = { context: ' ', removed: '-', added: '+' };

/**
 * Whether a patch's lines are those of the two sides. They are not for UTF-16, or if the file changed between the
 * reads.
 */
function patchMatchesSides({ binary, hunks }: Patch, { before, after }: TextSides): boolean {
  const agrees = (side: TextFile | null, start: number, lines: readonly PatchLine[]) =>
    linesOf(decodeAs(Buffer.concat(lines.map(({ bytes }) => bytes)), side?.encoding ?? 'utf-8')).every(
      (line, index) => {
        const own = side?.rawLines[start - 1 + index];
        return own !== undefined && withoutLineEnd(own) === withoutLineEnd(line);
      },
    );
  return (
    !binary &&
    hunks.every(
      ({ oldStart, newStart, lines }) =>
        agrees(
          before,
          oldStart,
          lines.filter(({ kind }) => kind !== 'added'),
        ) &&
        agrees(
          after,
          newStart,
          lines.filter(({ kind }) => kind !== 'removed'),
        ),
    )
  );
}

function layoutsFromPatch(path: string, patch: Patch): HunkLayout[] {
  return patch.hunks.map((hunk) => ({
    id: hunkId(path, patch, hunk),
    oldLine: hunk.oldStart + (hunk.oldLines === 0 ? 1 : 0),
    newLine: hunk.newStart + (hunk.newLines === 0 ? 1 : 0),
    kinds: hunk.lines.map(({ kind }) => kind),
  }));
}

/** Compares the sides without Git. The ids match no hunk of Git's, so a commit plan has to take such a file whole. */
function layoutsByComparing(path: string, { before, after }: TextSides): HunkLayout[] {
  const [oldLines, newLines] = [before?.rawLines ?? [], after?.rawLines ?? []];
  const options = { context: 3, timeout: comparingBudgetMs };
  const hunks = structuredPatch('', '', oldLines.join(''), newLines.join(''), '', '', options)?.hunks ?? [
    { oldStart: 1, newStart: 1, lines: [...oldLines.map(() => '-'), ...newLines.map(() => '+')] },
  ];
  return hunks.map((hunk) => ({
    id: sha256Of([path, before?.sha256, after?.sha256, hunk.oldStart].join('\0')).slice(0, 12),
    oldLine: hunk.oldStart,
    newLine: hunk.newStart,
    kinds: hunk.lines.flatMap((line) => lineKinds[line.charAt(0)] ?? []),
  }));
}

/** Splits a file's changes into parts. Their text comes from the two masked sides, and never from the patch. */
export function splitIntoParts(path: string, patch: Patch, sides: TextSides): Part[] {
  const layouts = patchMatchesSides(patch, sides)
    ? layoutsFromPatch(path, patch)
    : layoutsByComparing(path, sides);
  const parts: Part[] = [];
  for (let { id, oldLine, newLine, kinds } of layouts) {
    let lines: Line[] = [];
    let characters = 0;
    for (const kind of kinds) {
      if (lines.length === partLimit.lines || characters >= partLimit.characters) {
        parts.push({ id, lines });
        [lines, characters] = [[], 0];
      }
      const text =
        (kind === 'removed' ? sides.before?.lines[oldLine - 1] : sides.after?.lines[newLine - 1]) ?? '';
      lines.push({ kind, text, oldLine, newLine });
      characters += JSON.stringify(text.slice(0, longestLine)).length;
      if (kind !== 'added') oldLine++;
      if (kind !== 'removed') newLine++;
    }
    parts.push({ id, lines });
  }
  return parts;
}

export function countChanges(lines: readonly Line[]) {
  const count = (wanted: Line['kind']) => lines.filter(({ kind }) => kind === wanted).length;
  return { additions: count('added'), deletions: count('removed') };
}

function lineText({ kind, text }: Line): string {
  if (text.length > longestLine) return `${signs[kind]}${cutAt(text, longestLine)}…\n`;
  return `${signs[kind]}${text}${text.endsWith('\n') ? '' : '\n\\ No newline at end of file\n'}`;
}

function headingOfFirstChange(lines: readonly Line[], { before, after }: TextSides): string {
  const fromChange = lines.slice(
    Math.max(
      0,
      lines.findIndex(({ kind }) => kind !== 'context'),
    ),
  );
  const length = fromChange.findIndex(({ kind }) => kind === 'context');
  const change = length === -1 ? fromChange : fromChange.slice(0, Math.max(length, 1));
  const written = change.filter(({ kind }) => kind !== 'removed');
  if (after && written.length > 0)
    return headingOf(
      after.path,
      after.lines,
      written.map(({ newLine }) => newLine),
    );
  return before
    ? headingOf(
        before.path,
        before.lines,
        change.map(({ oldLine }) => oldLine),
      )
    : '';
}

/** A filter can move or change lines, and a citation must lead to the ones that were shown. */
function citableNewSide(lines: readonly Line[], { after, onDisk }: TextSides): TextFile | null {
  if (!onDisk) return after;
  const isOnDisk = ({ kind, text, newLine }: Line) => {
    const own = onDisk.lines[newLine - 1];
    return kind === 'removed' || (own !== undefined && withoutLineEnd(own) === withoutLineEnd(text));
  };
  return lines.every(isOnDisk) ? onDisk : null;
}

export function formatPart(repository: Repository, { id, lines }: Part, sides: TextSides): DiffHunk {
  const side = (file: TextFile | null, start: number, count: number) => ({
    range: `${count === 0 ? start - 1 : start},${count}`,
    citation: file && count > 0 ? citeText(repository, file, start, start + count - 1) : null,
  });
  const { additions, deletions } = countChanges(lines);
  const before = side(sides.before, lines[0]?.oldLine ?? 1, lines.length - additions);
  const after = side(citableNewSide(lines, sides), lines[0]?.newLine ?? 1, lines.length - deletions);
  const heading = headingOfFirstChange(lines, sides);
  return {
    id: sharedHunkId(id),
    heading,
    text: `${`@@ -${before.range} +${after.range} @@ ${heading}`.trimEnd()}\n${lines.map(lineText).join('')}`,
    additions,
    deletions,
    ...(lines.some(({ text }) => text.length > longestLine) ? { truncated: true } : {}),
    citation: after.citation,
    oldCitation: before.citation,
  };
}
