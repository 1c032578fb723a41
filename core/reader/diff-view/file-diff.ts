import { readPatchWithin } from '../../git/diff';
import type { Repository } from '../../git/repository';
import {
  contextLines,
  type FileDiff,
  type FileDiffRequest,
  type Run,
  type TextDiff,
} from '../../schemas/diff';
import { imageTypeOf } from '../../schemas/image';
import { hasCode } from '../../schemas/refusal';
import { readFileBytes } from '../file-bytes';
import { compareUtf16, decodeHunks } from './runs';
import { isOnDisk, mapSides, readSides } from './sides';
import { standIn, untrackedStandIn } from './stand-ins';

const megabyte = 1024 * 1024;
const mostChangedLines = 10_000;
const longestLine = 20_000;
const largestPicture = 25 * megabyte;

/** An ordinary file is read whole, so that its context can unfold at once. */
const wholeFile = {
  context: 1_000_000,
  fileBytes: 2 * megabyte,
  outputBytes: 5 * megabyte,
  outputLines: 100_000,
};
const changesOnly = { ...wholeFile, context: contextLines, fileBytes: 512 * megabyte };

function heldBack(runs: readonly Run[]): FileDiff | null {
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

function offered({ file, anyway }: FileDiffRequest, diff: Omit<TextDiff, 'kind'>): FileDiff {
  return standIn(file, diff.runs) ?? (anyway ? null : heldBack(diff.runs)) ?? { kind: 'text', ...diff };
}

async function readLines(
  repository: Repository,
  request: FileDiffRequest,
  isWhole: boolean,
  signal?: AbortSignal,
) {
  const { comparison, file, ignoreWhitespace } = request;
  const options = { ...(isWhole ? wholeFile : changesOnly), ignoreWhitespace, signal };
  const { hunks, version, binary, truncated } = await readPatchWithin(
    repository,
    comparison,
    file,
    options,
  ).catch(async (error) => {
    // Names the missing object, if that is the cause.
    if (hasCode(error, 'git_failed')) await readSides(repository, request, { maxBytes: 0, signal });
    throw error;
  });
  if (binary) return 'binary';
  if (truncated && isWhole) return 'tooLong';
  const canStage =
    !truncated && !ignoreWhitespace && file.status !== 'conflicted' && file.status !== 'typechange';
  return offered(request, { ...decodeHunks(hunks), version: canStage ? version : null, isWhole, truncated });
}

/** One file of a diff, for the person's own eyes: no secret is withheld. */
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
    file.status === 'untracked' && (await untrackedStandIn(repository, file, onDisk ?? { kind: 'missing' }));
  if (untracked) return untracked;

  // Git would hash all of a large working file before saying that it is too large.
  const isLargeOnDisk = onDisk?.kind === 'too_large' && onDisk.size > largestPicture;
  const whole = isLargeOnDisk ? 'tooLong' : await readLines(repository, request, true, signal);
  if (typeof whole === 'object') return whole;

  const isPicture = whole === 'binary' && imageTypeOf(file.path) !== undefined;
  const maxBytes = isPicture ? largestPicture : wholeFile.fileBytes;
  const sides = await readSides(repository, request, { maxBytes, signal });
  const size = Math.max(sides.before?.size ?? 0, sides.after?.size ?? 0);
  if (!isPicture && (size > maxBytes || whole === 'tooLong')) {
    if (!anyway) return { kind: 'held', reason: 'bytes', amount: size };
    const changes = await readLines(repository, request, false, signal);
    if (typeof changes === 'object') return changes;
  } else if (!isPicture) {
    const decoded = compareUtf16(
      mapSides(sides, ({ bytes }) => bytes),
      ignoreWhitespace,
    );
    if (decoded) return offered(request, { ...decoded, version: null, isWhole: true, truncated: false });
  }
  return {
    kind: 'binary',
    ...mapSides(sides, ({ size, bytes }) => (isPicture && bytes ? { size, picture: bytes } : { size })),
  };
}
