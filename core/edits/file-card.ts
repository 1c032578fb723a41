import { structuredPatch } from 'diff';
import type { TouchedFile } from '../graph/queries/affected';
import type { LoadedFile } from '../plans/operations/edit-trees';
import { decode, decodeAs, linesOf } from '../reader/decode';
import { sha256Of } from '../reader/file-bytes';
import { type EditFlag, editFlagSchema, type FileCard } from '../schemas/edit';
import type { Encoding } from '../schemas/reading';
import { configuresChecks } from './verify/check-files';

const maxDifferences = 2000;
const testData = /(?:^|\/)(?:__snapshots__|__mocks__|fixtures|testdata)\/|\.snap$/;

function hunksOf(before: string, after: string) {
  const options = { context: 3, maxEditLength: maxDifferences };
  const found = structuredPatch('', '', before, after, '', '', options);
  if (found) return found.hunks;
  const signed = (sign: string, text: string) => linesOf(text).map((line) => sign + line.replace(/\n$/, ''));
  const [removed, added] = [signed('-', before), signed('+', after)];
  return [
    {
      oldStart: 1,
      oldLines: removed.length,
      newStart: 1,
      newLines: added.length,
      lines: [...removed, ...added],
    },
  ];
}

/** Returns the ranges of old lines that are changed, or next to which lines are added. */
function touchedLines(hunks: ReturnType<typeof hunksOf>): [number, number][] {
  return hunks.flatMap(({ oldStart, lines }) => {
    let next = oldStart;
    return lines.flatMap((line): [number, number][] => {
      if (line.startsWith('-')) return [[next, next++]];
      if (line.startsWith(' ')) next++;
      return line.startsWith('+') ? [[next - 1, next]] : [];
    });
  });
}

/**
 * Computes a file's part of the card from the exact bytes that will be written, and the touched lines for the
 * graph.
 */
export function computeFileCard(
  file: LoadedFile,
  summary: string,
  declared?: Encoding,
): { card: FileCard; touched: TouchedFile } {
  const { path, before, original, bytes } = file;
  const oldPath = before?.path ?? path;
  const change = !before ? 'create' : !bytes ? 'delete' : oldPath === path ? 'modify' : 'rename';
  const old = decode(original ?? Buffer.of(), declared);
  const fresh = decode(bytes ?? Buffer.of(), declared);
  const text = fresh && !fresh.unsure ? fresh.text : decodeAs(bytes ?? Buffer.of(), old?.encoding ?? 'utf-8');
  const isUnchanged = original && bytes?.equals(original);
  const hunks = isUnchanged || (!old && !bytes) ? [] : hunksOf(old?.text ?? '', text);
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  const flags: Record<EditFlag, boolean | undefined> = {
    test: [path, oldPath].some((name) => testData.test(name)),
    checks: [path, oldPath].some(configuresChecks),
    'loose-anchor': file.loose,
    'unsure-encoding': old?.unsure && lines.some((line) => line.startsWith('+') && /\P{ASCII}/u.test(line)),
  };
  return {
    touched: { path: oldPath, lines: change === 'modify' ? touchedLines(hunks) : null },
    card: {
      ...{ path, oldPath, change, reason: file.reason || summary, sha256: bytes && sha256Of(bytes) },
      patch: hunks
        .flatMap((hunk) => [
          `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
          ...hunk.lines,
        ])
        .map((line) => `${line}\n`)
        .join(''),
      additions: lines.filter((line) => line.startsWith('+')).length,
      deletions: lines.filter((line) => line.startsWith('-')).length,
      flags: editFlagSchema.options.filter((flag) => flags[flag]),
    },
  };
}
