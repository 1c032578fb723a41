import {
  chmodSync,
  constants,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { objectSizes, readObjects } from '../git/cat-file';
import { asStages } from '../git/index-state';
import type { WriteLock } from '../git/lock';
import { pastBriefLock } from '../git/locked-file';
import type { Repository } from '../git/repository';
import { writeGit } from '../git/run';
import { indexInfo, scratchIndex, withScratchFolder } from '../git/scratch';
import { requireWorkPath } from '../git/work-paths';
import { msg } from '../schemas/message';
import { foldersOf } from '../schemas/paths';
import { hasCode, Refusal } from '../schemas/refusal';
import { findContent } from './content';
import { Disk, inTurns } from './disk';
import { emptyFoldersIn, type FileState, type Files } from './state';

type RawFile = Extract<FileState, { id: string }>;

const bytesPerRead = 32 * 2 ** 20;

export function lostContent(path: string): Refusal {
  return new Refusal(
    'not_found',
    msg`The snapshot's copy of ${path} is missing or damaged.`,
    msg`Take the files that you need out of the snapshot one by one.`,
  );
}

function rawFiles(files: Files): [string, RawFile][] {
  return [...files].flatMap(([path, file]) => ('id' in file ? [[path, file] as [string, RawFile]] : []));
}

/** Where the store has each file's bytes, by id; Git has the rest. Refuses if neither has some. */
export async function locateContent(repository: Repository, files: Files): Promise<Map<string, string>> {
  const stored = new Map<string, string>();
  for await (const [, { id }] of inTurns(rawFiles(files))) {
    const file = await findContent(repository, id);
    if (file) stored.set(id, file.path);
  }
  const others = rawFiles(files).filter(([, { id }]) => !stored.has(id));
  const inGit = await objectSizes(
    repository,
    others.map(([, { id }]) => id),
  );
  for (const [path, { id }] of others) if (!inGit.has(id)) throw lostContent(path);
  return stored;
}

function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch (error) {
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST', 'ENOENT', 'EBUSY', 'EACCES', 'EPERM')) return false;
    throw error;
  }
}

function removeEmptyTree(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeEmptyTree(join(folder, entry.name));
  }
  rmdirSync(folder);
}

/** Removes each file, and the folders that only deleted files were in. */
async function clear(root: string, files: Files): Promise<void> {
  const disk = new Disk(root);
  const emptied = new Set<string>();
  for await (const [path, { kind }] of inTurns(files)) {
    if (kind === 'too-large' || !disk.file(path)) continue;
    await pastBriefLock(() => unlinkSync(join(root, path)));
    if (kind === 'absent') for (const folder of foldersOf(path)) emptied.add(folder);
  }
  const refilled = new Set(
    [...files].flatMap(([path, { kind }]) => (kind === 'absent' ? [] : foldersOf(path))),
  );
  for (const folder of emptyFoldersIn(files)) refilled.add(folder);
  const deepestFirst = [...emptied.difference(refilled)].sort((one, other) => other.length - one.length);
  for (const folder of deepestFirst) removeIfEmpty(join(root, folder));
}

/** Makes the file's folders. One of them may have just been written as a link, so each is looked at afresh. */
function makeRoom(root: string, path: string): string {
  const disk = new Disk(root);
  if (foldersOf(path).some((folder) => disk.file(folder))) {
    throw new Refusal(
      'path_refused',
      msg`${path} cannot be written, because a file or link stands where its folder should be.`,
      msg`Move that away, and try again.`,
    );
  }
  const file = join(root, path);
  if (disk.stat(path)?.isDirectory()) removeEmptyTree(file);
  mkdirSync(dirname(file), { recursive: true });
  return file;
}

async function place(
  root: string,
  path: string,
  { kind, mode }: RawFile,
  source: string | Buffer | undefined,
) {
  if (source === undefined) throw lostContent(path);
  const file = makeRoom(root, path);
  if (kind === 'link') return symlinkSync(typeof source === 'string' ? readFileSync(source) : source, file);
  if (typeof source === 'string') await copyFile(source, file, constants.COPYFILE_EXCL);
  else writeFileSync(file, source, { flag: 'wx', mode });
  chmodSync(file, mode);
}

function* bySize(files: [string, RawFile][]): Generator<[string, RawFile][]> {
  let start = 0;
  let bytes = 0;
  for (const [index, [, { size }]] of files.entries()) {
    bytes += size;
    if (bytes < bytesPerRead && index < files.length - 1) continue;
    yield files.slice(start, index + 1);
    [start, bytes] = [index + 1, 0];
  }
}

/** Writes raw bytes and modes below `root`. `stored` comes from `locateContent`. */
export async function writeRawFiles(
  repository: Repository,
  root: string,
  files: Files,
  stored: ReadonlyMap<string, string>,
): Promise<void> {
  for (const path of files.keys()) requireWorkPath(path);
  await clear(root, files);
  for (const batch of bySize(rawFiles(files))) {
    const blobs = await readObjects(
      repository,
      batch.flatMap(([, { id }]) => (stored.has(id) ? [] : id)),
    );
    for await (const [path, file] of inTurns(batch)) {
      await place(root, path, file, stored.get(file.id) ?? blobs.get(file.id));
    }
  }
}

/** Brings back those whose place a file had taken, where none stands now. */
export function makeEmptyFolders(root: string, files: Files): void {
  const disk = new Disk(root);
  const free = emptyFoldersIn(files).filter((path) => !foldersOf(`${path}/`).some((each) => disk.file(each)));
  for (const folder of free) mkdirSync(join(root, folder), { recursive: true });
}

/** Has Git write the `checkout` files, with the user's filters and line ends. */
export async function checkOutFiles(lock: WriteLock, files: Files): Promise<void> {
  const entries = new Map<string, string[]>();
  for (const [path, file] of files) if (file.kind === 'checkout') entries.set(path, asStages(file.entry));
  if (entries.size === 0) return;
  await withScratchFolder(async (scratch) => {
    const options = scratchIndex(scratch);
    const input = indexInfo(lock.repository, entries);
    await writeGit(lock, ['update-index', '-z', '--index-info'], { ...options, input, withoutHooks: true });
    await writeGit(lock, ['checkout-index', '--all', '--force'], { ...options, withoutHooks: true });
  });
}
