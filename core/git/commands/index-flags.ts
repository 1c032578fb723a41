import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { readCachedConfig } from '../config/cached';
import { configFlag } from '../formats/config-entry';
import type { Repository } from '../repository';
import { readGit } from '../run';

const flagsByTag = { h: 'assume-unchanged', S: 'skip-worktree', s: 'both' } as const;

/** What `git ls-files -v` says of the index, and `git status` does not. */
interface IndexFlags {
  flags: ReadonlyMap<string, (typeof flagsByTag)[keyof typeof flagsByTag]>;
  hasConflicts: boolean;
}

/** An index ends with the checksum of its content, so the last listing holds for as long as that is the same. */
let last: { checksum: string; found: IndexFlags } | undefined;

/** Gives `null` if there is no index, or if `index.skipHash` has left its checksum out. */
function readChecksum({ gitDir, emptyTree }: Repository): string | null {
  const checksum = Buffer.alloc(emptyTree.length / 2);
  try {
    const file = openSync(join(gitDir, 'index'), 'r');
    try {
      readSync(file, checksum, { position: Math.max(0, fstatSync(file).size - checksum.length) });
    } finally {
      closeSync(file);
    }
  } catch {
    return null;
  }
  return checksum.some(Boolean) ? checksum.toString('hex') : null;
}

/** Scans bytes, since the listing has a record for every tracked file and few of them are flagged. */
function parseListing(listing: Buffer): IndexFlags {
  const records = Buffer.concat([Buffer.alloc(1), listing]);
  const flags = new Map(
    Object.entries(flagsByTag).flatMap(([tag, flag]) => {
      const opening = `\0${tag} `;
      const paths: string[] = [];
      for (let at = records.indexOf(opening); at !== -1; at = records.indexOf(opening, at + 1))
        paths.push(records.toString('utf8', at + opening.length, records.indexOf(0, at + 1)));
      return paths.map((path) => [path, flag] as const);
    }),
  );
  return { flags, hasConflicts: records.includes('\0M ') };
}

export async function readIndexFlags(repository: Repository, signal?: AbortSignal): Promise<IndexFlags> {
  // In a sparse checkout, Git drops the flag of a file that it finds on disk.
  const isSparse = configFlag(await readCachedConfig(repository), 'core.sparsecheckout');
  const checksum = isSparse ? null : readChecksum(repository);
  if (checksum === last?.checksum) return last.found;
  const found = parseListing((await readGit(repository, ['ls-files', '-v', '-z'], { signal })).stdout);
  if (checksum && checksum === readChecksum(repository)) last = { checksum, found };
  return found;
}
