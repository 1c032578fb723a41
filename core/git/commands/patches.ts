/* Reads the patches of many files with one Git process. */
import type { Comparison } from '../../schemas/git';
import type { ChangeBlock } from '../../schemas/reading-plan';
import { readCachedConfig } from '../config/cached';
import { listingFlags } from '../config/diff-flags';
import { type Hunk, type Patch, parsePatch, patchHeader } from '../formats/patch';
import { inBatches, splitStreamAfter } from '../formats/records';
import type { PatchedFile, PatchOptions } from '../reads';
import type { Repository } from '../repository';
import { streamGit } from '../run';
import { diffArgs, patchFlags, readPatch, readPatchWithin } from './diff';

const header = 'diff --git ';

interface PatchesOptions extends PatchOptions {
  /** Git calls a larger file binary. */
  fileBytes: number;
  /** Sees a patch's bytes first. One that it refuses is not parsed, and not yielded. */
  isWanted?(bytes: Buffer): boolean;
}

/** Divides Git's output before each line that begins a file's patch. */
async function* splitPatches(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pending: Buffer[] = [];
  for await (const lines of splitStreamAfter(0x0a, chunks)) {
    let start = 0;
    for (let at = lines.indexOf(header); at >= 0; at = lines.indexOf(header, at + 1)) {
      if (at > 0 && lines[at - 1] !== 0x0a) continue;
      yield Buffer.concat([...pending, lines.subarray(start, at)]);
      [pending, start] = [[], at];
    }
    pending.push(lines.subarray(start));
  }
  yield Buffer.concat(pending);
}

function headerOf(patch: Buffer): string {
  return patch.toString('utf8', 0, patch.indexOf(0x0a) + 1);
}

/** Yields the patch of each of these files that Git tracks. A file whose type changed has two. */
export async function* streamPatches<File extends PatchedFile>(
  repository: Repository,
  comparison: Comparison,
  files: readonly File[],
  { isWanted = () => true, ...options }: PatchesOptions,
): AsyncGenerator<{ file: File; patch: Patch }> {
  const tracked = files.filter(({ status }) => status !== 'untracked');
  if (repository.withoutGit) {
    for (const file of tracked)
      yield { file, patch: await readPatchWithin(repository, comparison, file, options) };
    return;
  }
  const { fileBytes, signal } = options;
  const args = await diffArgs(repository, comparison, [
    ...listingFlags(repository, await readCachedConfig(repository)),
    ...(await patchFlags(repository, options)),
  ]);
  const byHeader = new Map(tracked.map((file) => [patchHeader(file.oldPath, file.path), file]));
  const config = { 'core.bigFileThreshold': String(fileBytes) };
  for await (const bytes of splitPatches(streamGit(repository, args, { signal, config }))) {
    const file = byHeader.get(headerOf(bytes));
    if (file && isWanted(bytes)) yield { file, patch: parsePatch(bytes) };
  }
}

/**
 * Gives what `readPatch` gives, for a few files that are asked for in turn. One Git serves all that kept their name
 * and type, and is read only as far as is needed. Call `close` to end it.
 */
export function openPatchReader(
  repository: Repository,
  comparison: Comparison,
  files: readonly PatchedFile[],
  { fileBytes, ...options }: Omit<PatchesOptions, 'isWanted'>,
) {
  const isPlain = ({ status }: PatchedFile) => ['modified', 'added', 'deleted'].includes(status);
  const paths = repository.withoutGit ? [] : files.filter(isPlain).map(({ path }) => path);
  const patches = (async function* () {
    const args = await diffArgs(repository, comparison, [
      '--no-renames',
      ...(await patchFlags(repository, options)),
    ]);
    const config = { 'core.bigFileThreshold': String(fileBytes) };
    for (const batch of inBatches(paths))
      yield* splitPatches(streamGit(repository, args, { signal: options.signal, config, paths: batch }));
  })();
  const wanted = new Set(paths.map((path) => patchHeader(path, path)));
  const passed = new Map<string, Buffer>();
  return {
    async read(file: PatchedFile): Promise<Patch> {
      const own = patchHeader(file.oldPath, file.path);
      while (isPlain(file) && wanted.has(own) && !passed.has(own)) {
        const { done, value } = await patches.next();
        if (done) break;
        if (wanted.has(headerOf(value))) passed.set(headerOf(value), value);
      }
      const bytes = isPlain(file) && passed.get(own);
      return bytes ? parsePatch(bytes) : readPatch(repository, comparison, file, options);
    },
    async close(): Promise<void> {
      await patches.return();
    },
  };
}

function blocksOf({ oldStart, oldLines, newStart, newLines, lines }: Hunk): ChangeBlock[] {
  const blocks: ChangeBlock[] = [];
  let [old, now] = [oldStart + (oldLines ? 0 : 1), newStart + (newLines ? 0 : 1)];
  let open: ChangeBlock | undefined;
  for (const { kind } of lines) {
    if (kind === 'context') open = undefined;
    else if (!open) {
      open = { old: { start: old, end: old }, now: { start: now, end: now } };
      blocks.push(open);
    }
    if (kind !== 'added') old++;
    if (kind !== 'removed') now++;
    if (open) [open.old.end, open.now.end] = [old, now];
  }
  return blocks;
}

/** Finds which lines Git calls changed in each text file, by its new path. */
export async function readChangeBlocks(
  repository: Repository,
  comparison: Comparison,
  files: readonly PatchedFile[],
  signal?: AbortSignal,
): Promise<Map<string, ChangeBlock[]>> {
  const blocks = new Map<string, ChangeBlock[]>();
  // With no context at all, Git trims a common tail first, and may then pick other lines.
  const options = { context: 1, fileBytes: 2 * 1024 * 1024, signal };
  for await (const { file, patch } of streamPatches(repository, comparison, files, options))
    if (!patch.binary) blocks.set(file.path, patch.hunks.flatMap(blocksOf));
  return blocks;
}
