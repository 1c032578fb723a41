import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { structuredPatch } from 'diff';
import { submoduleMode } from '../../schemas/git';
import { blobId } from '../formats/object-id';
import { type Hunk, lineKinds, splitLines } from '../formats/patch';
import type { LineCounts, PatchOptions, Reads } from '../reads';
import type { Repository } from '../repository';
import { listDifferences, readSides } from './changes';
import { readIndex } from './index-file';
import { lookUpCommit } from './refs';
import { detectRenames } from './renames';
import { readBlobBytes, type Version } from './trees';
import { findSubmodule, readBytesAsStored } from './working-tree';

const comparingBudgetMs = 1000;
/** As in Git, which looks no further for a NUL. */
const binaryProbeBytes = 8000;
const largestCounted = 50 * 1024 ** 2;

/** Diffs two versions. If that takes too long, it gives one hunk that replaces every line. */
export function compareBytes(
  before: Buffer,
  after: Buffer,
  { context = 3, ignoreWhitespace }: PatchOptions,
): Hunk[] {
  const [oldLines, newLines] = [splitLines(before), splitLines(after)];
  const comparable = (lines: Buffer[]) =>
    lines
      .map((line) => line.toString('latin1'))
      .map((line) => (ignoreWhitespace ? `${line.replace(/[ \t\r\n]/g, '')}\n` : line))
      .join('');
  const options = { context, timeout: comparingBudgetMs };
  const hunks = structuredPatch('', '', comparable(oldLines), comparable(newLines), '', '', options)
    ?.hunks ?? [
    { oldStart: 1, newStart: 1, lines: [...oldLines.map(() => '-'), ...newLines.map(() => '+')] },
  ];
  return hunks.map(({ oldStart, newStart, lines: signed }) => {
    let [oldLine, newLine] = [oldStart, newStart];
    const lines = signed.flatMap((line) => {
      const kind = lineKinds[line.charAt(0)];
      if (!kind) return [];
      const bytes = kind === 'removed' ? oldLines[oldLine - 1] : newLines[newLine - 1];
      if (kind !== 'added') oldLine++;
      if (kind !== 'removed') newLine++;
      return bytes ? [{ kind, bytes }] : [];
    });
    const [oldCount, newCount] = [oldLine - oldStart, newLine - newStart];
    return {
      oldStart: oldCount > 0 ? oldStart : oldStart - 1,
      oldLines: oldCount,
      newStart: newCount > 0 ? newStart : newStart - 1,
      newLines: newCount,
      heading: '',
      lines,
    };
  });
}

/** Reads one side of a diff. A working file over the limit is not read, and gives `null`. */
async function readContent(
  repository: Repository,
  path: string,
  version: Version | undefined,
  maxBytes: number,
) {
  if (!version) return Buffer.alloc(0);
  if (version.mode === submoduleMode) {
    const submodule = version.id ? null : await findSubmodule(repository, path);
    const id = submodule ? await lookUpCommit(submodule, 'HEAD') : version.id;
    return Buffer.from(`Subproject commit ${id}\n`);
  }
  if (version.id) return readBlobBytes(repository, version.id);
  if ((await lstat(join(repository.root, path))).size > maxBytes) return null;
  return readBytesAsStored(repository, path, (await readIndex(repository, [path]))[0]);
}

async function compareVersions(
  repository: Repository,
  path: string,
  versions: readonly (Version | undefined)[],
  { fileBytes = Infinity, ...options }: PatchOptions & { fileBytes?: number },
) {
  const [before, after] = await Promise.all(
    versions.map((side) => readContent(repository, path, side, fileBytes)),
  );
  const version = [before, after].map((bytes) => bytes && blobId(repository, bytes).slice(0, 8)).join('');
  const isText = (bytes?: Buffer | null): bytes is Buffer =>
    !!bytes && bytes.length <= fileBytes && !bytes.subarray(0, binaryProbeBytes).includes(0);
  if (!isText(before) || !isText(after)) return { version, binary: true, hunks: [] };
  return { version, binary: false, hunks: compareBytes(before, after, options) };
}

export const readPatchWithin: Reads['readPatchWithin'] = async (repository, comparison, file, options) => {
  const { path, oldPath, status } = file;
  const { before, after } = await readSides(repository, comparison, {
    paths: [oldPath, path],
    signal: options.signal,
  });
  const versions =
    status === 'untracked'
      ? [undefined, { mode: '100644', id: null }]
      : [before.get(oldPath), after.get(path)];
  const patch = await compareVersions(repository, path, versions, options);
  let { outputBytes = Infinity, outputLines = Infinity } = options;
  const hunks = patch.hunks.flatMap((hunk) => {
    const lines = hunk.lines.filter(({ bytes }) => {
      outputBytes -= bytes.length;
      return outputBytes >= 0 && outputLines-- > 0;
    });
    return lines.length > 0 ? [{ ...hunk, lines }] : [];
  });
  return { ...patch, hunks, truncated: outputBytes < 0 || outputLines < 0 };
};

export const countChangedLines: Reads['countChangedLines'] = async (repository, comparison, options = {}) => {
  const counts = new Map<string, LineCounts>();
  const differences = await listDifferences(repository, comparison, options);
  for (const { path, oldMode, oldId, newMode, newId } of await detectRenames(
    repository,
    differences,
    options.signal,
  )) {
    options.signal?.throwIfAborted();
    const versions = [
      oldMode ? { mode: oldMode, id: oldId } : undefined,
      newMode ? { mode: newMode, id: newId } : undefined,
    ];
    const { binary, hunks } = await compareVersions(repository, path, versions, {
      context: 0,
      fileBytes: largestCounted,
    });
    const sum = (side: 'oldLines' | 'newLines') => hunks.reduce((total, hunk) => total + hunk[side], 0);
    counts.set(path, { additions: sum('newLines'), deletions: sum('oldLines'), binary });
  }
  return counts;
};
