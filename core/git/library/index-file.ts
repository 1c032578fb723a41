import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GitIndexManager } from 'isomorphic-git/managers';
import { FileSystem } from 'isomorphic-git/models';
import { msg } from '../../schemas/message';
import { needsGit } from '../missing';
import type { Repository } from '../repository';
import { libraryOptions, readOnlyFs } from './access';
import { folderMode, isAmong } from './trees';

interface LibraryEntry {
  path: string;
  oid: string;
  mode: number;
  size: number;
  mtimeSeconds: number;
  mtimeNanoseconds: number;
  ctimeSeconds: number;
  flags: { stage: number; assumeValid: boolean; skipWorktree?: boolean; intentToAdd?: boolean };
}

export interface IndexEntry extends Omit<LibraryEntry, 'oid' | 'mode'> {
  id: string;
  mode: string;
}

const fs = new FileSystem(readOnlyFs);
const hashBytes = 20;

function unreadableIndex() {
  return needsGit(
    msg`This repository's index is in a form that only Git can read: version 4, split, sparse or without a checksum.`,
  );
}

/** Refuses an index that the library would misread. It would take half of a split index for the whole. */
async function requirePlainForm(gitDir: string, bytes: Buffer): Promise<void> {
  const isSplit = (await readdir(gitDir)).some(
    (name) => name.startsWith('sharedindex.') && bytes.includes(name.slice('sharedindex.'.length), 'hex'),
  );
  const lacksChecksum = bytes.subarray(-hashBytes).equals(Buffer.alloc(hashBytes));
  if (isSplit || lacksChecksum || bytes[7] === 4) throw unreadableIndex();
}

/** The index's entries at or below some paths. A conflicted file has one for each side. */
export async function readIndex({ gitDir }: Repository, paths?: readonly string[]): Promise<IndexEntry[]> {
  const bytes = await readFile(join(gitDir, 'index')).catch(() => null);
  if (!bytes) return [];
  await requirePlainForm(gitDir, bytes);
  // The library knows a changed index by its times in whole seconds, so each one gets a cache of its own.
  const { cache, gitdir } = libraryOptions(gitDir);
  const [key, checksum] = [`index ${gitDir}`, bytes.toString('hex', bytes.length - hashBytes)];
  if ((cache[key] as { checksum: string } | undefined)?.checksum !== checksum) cache[key] = { checksum };
  const options = { fs, gitdir, cache: cache[key] as object };
  const entries: LibraryEntry[] = await GitIndexManager.acquire(options, (index) => index.entriesFlat);
  return entries.flatMap(({ oid, mode: bits, ...entry }) => {
    const mode = bits.toString(8).padStart(folderMode.length, '0');
    if (mode === folderMode) throw unreadableIndex();
    return isAmong(paths, entry.path) ? [{ ...entry, id: oid, mode }] : [];
  });
}
