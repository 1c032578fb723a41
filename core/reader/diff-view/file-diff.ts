import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { type PatchLimits, readPatchWithin } from '../../git/diff';
import type { Repository } from '../../git/repository';
import {
  contextLines,
  type FileDiff,
  type FileDiffRequest,
  type Run,
  type Sides,
  sideText,
  type TextDiff,
} from '../../schemas/diff';
import { imageTypeOf } from '../../schemas/image';
import { hasCode } from '../../schemas/refusal';
import { readFileBytes } from '../file-bytes';
import { projectPath } from '../paths';
import { compareUtf16, decodeHunks } from './runs';
import { mapSides, readSides } from './sides';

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

const linkMode = '120000';
const submoduleMode = '160000';
const lfsPointer =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:ext-.*\r?\n)*oid sha256:(\w{64})\r?\nsize (\d+)\s*$/;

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

/** Git writes a link, a submodule and an LFS pointer as a line or three of text. */
function standIn({ oldMode, newMode }: FileDiffRequest['file'], runs: readonly Run[]): FileDiff | null {
  if (runs.length === 0 || runs.length > 5) return null;
  const texts: Sides<string> = {
    before: sideText(runs, 'before') || null,
    after: sideText(runs, 'after') || null,
  };
  const isOnly = (mode: string) => (oldMode ?? newMode) === mode && (newMode ?? oldMode) === mode;
  if (isOnly(linkMode)) return { kind: 'link', ...texts };
  if (isOnly(submoduleMode)) {
    const commits = mapSides(texts, (text) => /[0-9a-f]{40,}/.exec(text)?.[0] ?? null);
    return { kind: 'submodule', isDirty: texts.after?.includes('-dirty') ?? false, ...commits };
  }
  if (![texts.before, texts.after].every((text) => text === null || lfsPointer.test(text))) return null;
  const pointers = mapSides(texts, (text) => {
    const [, id = '', size] = lfsPointer.exec(text) ?? [];
    return { id, size: Number(size) };
  });
  return { kind: 'lfs', ...pointers };
}

/** `git diff --no-index` would enter a nested repository, and follow a link to a folder. */
async function untrackedStandIn(repository: Repository, { path, newMode }: FileDiffRequest['file']) {
  if (newMode === submoduleMode)
    return { kind: 'submodule', isDirty: false, before: null, after: null } as const;
  const read = await readFileBytes(repository, { path }, { maxBytes: 0 });
  if (read.kind === 'missing') return { kind: 'binary', before: null, after: null } as const;
  const isLink = read.kind === 'bytes' && (await lstat(join(repository.root, path))).isSymbolicLink();
  return isLink ? ({ kind: 'link', before: null, after: read.bytes.toString() } as const) : null;
}

/** One file of a diff, for the person's own eyes: no secret is withheld. */
export async function readFileDiff(
  repository: Repository,
  request: FileDiffRequest,
  signal?: AbortSignal,
): Promise<FileDiff> {
  const { comparison, file, ignoreWhitespace, anyway } = request;
  if (file.status === 'untracked') {
    const found = await untrackedStandIn(repository, { ...file, path: projectPath(file.path) });
    if (found) return found;
  }

  const patchWithin = (limits: PatchLimits & { context: number }) =>
    readPatchWithin(repository, comparison, file, { ...limits, ignoreWhitespace, signal });
  const asText = (diff: Omit<TextDiff, 'kind'>): FileDiff =>
    standIn(file, diff.runs) ?? (anyway ? null : heldBack(diff.runs)) ?? { kind: 'text', ...diff };
  const fromGit = (
    { hunks, version, truncated }: Awaited<ReturnType<typeof patchWithin>>,
    isWhole: boolean,
  ) => {
    const isExact =
      !truncated && !ignoreWhitespace && file.status !== 'conflicted' && file.status !== 'typechange';
    return asText({ ...decodeHunks(hunks), version: isExact ? version : null, isWhole, truncated });
  };

  const patch = await patchWithin(wholeFile).catch(async (error) => {
    // Names the missing object, if that is the cause.
    if (hasCode(error, 'git_failed')) await readSides(repository, request, { maxBytes: 0, signal });
    throw error;
  });
  if (!patch.binary && !patch.truncated) return fromGit(patch, true);

  const isPicture = patch.binary && imageTypeOf(file.path) !== undefined;
  const maxBytes = isPicture ? largestPicture : wholeFile.fileBytes;
  const sides = await readSides(repository, request, { maxBytes, signal });
  const size = Math.max(sides.before?.size ?? 0, sides.after?.size ?? 0);
  if (isPicture) {
    return {
      kind: 'binary',
      ...mapSides(sides, ({ size, bytes }) => ({ size, ...(bytes && { picture: bytes }) })),
    };
  }
  if (patch.truncated || size > maxBytes) {
    if (!anyway) return { kind: 'held', reason: 'bytes', amount: size };
    const changes = await patchWithin(changesOnly);
    if (!changes.binary) return fromGit(changes, false);
  } else {
    const decoded = compareUtf16(
      mapSides(sides, ({ bytes }) => bytes),
      ignoreWhitespace,
    );
    if (decoded) return asText({ ...decoded, version: null, isWhole: true, truncated: false });
  }
  return { kind: 'binary', ...mapSides(sides, ({ size }) => ({ size })) };
}
