import { readPatchWithin } from '../../git/commands/diff';
import type { Patch } from '../../git/formats/patch';
import type { Repository } from '../../git/repository';
import {
  contextLines,
  type FileDiff,
  type FileDiffRequest,
  type LineRun,
  type TextDiff,
} from '../../schemas/diff';
import { imageTypeOf } from '../../schemas/image';
import { hasCode } from '../../schemas/refusal';
import { readStoredEncoding } from '../declared-encoding';
import { readFileBytes } from '../file-bytes';
import { compareUtf16, decodeHunks } from './line-runs';
import { isOnDisk, mapSides, readSides } from './sides';
import { describeSpecialFile, describeUntrackedSpecialFile } from './special-files';

const megabyte = 1024 * 1024;
const mostChangedLines = 10_000;
const longestLine = 20_000;
const largestPicture = 25 * megabyte;

/** An ordinary file is read whole, so that its context can unfold at once. */
export const wholeFile = {
  context: 1_000_000,
  fileBytes: 2 * megabyte,
  outputBytes: 5 * megabyte,
  outputLines: 100_000,
};
const changesOnly = { ...wholeFile, context: contextLines, fileBytes: 512 * megabyte };

function whyTooLargeToShow(runs: readonly LineRun[]): FileDiff | null {
  let [changed, longest] = [0, 0];
  for (const { kind, lines } of runs) {
    if (kind !== 'context') changed += lines.length;
    const shown =
      kind === 'context' ? [...lines.slice(0, contextLines), ...lines.slice(-contextLines)] : lines;
    for (const line of shown) longest = Math.max(longest, line.length - (line.endsWith('\n') ? 1 : 0));
  }
  if (longest > longestLine) return { kind: 'held', reason: 'lineLength', amount: longest };
  return changed > mostChangedLines ? { kind: 'held', reason: 'lines', amount: changed } : null;
}

function toFileDiff(request: FileDiffRequest, diff: Omit<TextDiff, 'kind'>): FileDiff {
  const { file, anyway, ignoreWhitespace } = request;
  const canStage =
    !diff.truncated && !ignoreWhitespace && file.status !== 'conflicted' && file.status !== 'typechange';
  const text = { kind: 'text', ...diff, version: canStage ? diff.version : null } as const;
  return describeSpecialFile(file, diff.runs) ?? (anyway ? null : whyTooLargeToShow(diff.runs)) ?? text;
}

async function diffFromPatch(
  repository: Repository,
  request: FileDiffRequest,
  { hunks, version, truncated }: Patch & { truncated: boolean },
  isWhole: boolean,
) {
  const decoded = decodeHunks(hunks);
  const isGuess = decoded.encodings.before?.unsure || decoded.encodings.after?.unsure;
  const declared = isGuess ? await readStoredEncoding(repository, request.file.path) : undefined;
  return toFileDiff(request, {
    ...(declared ? decodeHunks(hunks, declared) : decoded),
    version,
    isWhole,
    truncated,
  });
}

async function readLines(
  repository: Repository,
  request: FileDiffRequest,
  limits: typeof wholeFile,
  signal?: AbortSignal,
) {
  const { comparison, file, ignoreWhitespace } = request;
  try {
    return await readPatchWithin(repository, comparison, file, { ...limits, ignoreWhitespace, signal });
  } catch (error) {
    // Names the missing object, if that is the cause.
    if (hasCode(error, 'git_failed')) await readSides(repository, request, { maxBytes: 0, signal });
    throw error;
  }
}

/** Reads one file's diff for the window. Nothing is withheld or masked. */
export async function readFileDiff(
  repository: Repository,
  request: FileDiffRequest,
  signal?: AbortSignal,
): Promise<FileDiff> {
  const { file, ignoreWhitespace, anyway } = request;
  const onDisk = isOnDisk(request)
    ? await readFileBytes(repository, { path: file.path }, { maxBytes: 0 })
    : null;
  const untracked =
    file.status === 'untracked' && describeUntrackedSpecialFile(file, onDisk ?? { kind: 'missing' });
  if (untracked) return untracked;

  // Git would hash all of a large working file before saying that it is too large.
  const isLargeOnDisk = onDisk?.kind === 'too_large' && onDisk.size > largestPicture;
  const whole = isLargeOnDisk ? null : await readLines(repository, request, wholeFile, signal);
  if (whole && !whole.binary && !whole.truncated) return diffFromPatch(repository, request, whole, true);

  const isPicture = whole?.binary && imageTypeOf(file.path) !== undefined;
  const maxBytes = isPicture ? largestPicture : wholeFile.fileBytes;
  const sides = await readSides(repository, request, { maxBytes, signal });
  const size = Math.max(sides.before?.size ?? 0, sides.after?.size ?? 0);
  if (!whole?.binary || (!isPicture && size > maxBytes)) {
    if (!anyway) return { kind: 'held', reason: 'bytes', amount: size };
    const changes = await readLines(repository, request, changesOnly, signal);
    if (!changes.binary) return diffFromPatch(repository, request, changes, false);
  } else if (!isPicture) {
    const decoded = compareUtf16(
      mapSides(sides, ({ bytes }) => bytes),
      whole.version,
      ignoreWhitespace,
    );
    if (decoded) return toFileDiff(request, { ...decoded, isWhole: true, truncated: false });
  }
  return {
    kind: 'binary',
    ...mapSides(sides, ({ size, bytes }) => (isPicture && bytes ? { size, picture: bytes } : { size })),
  };
}
