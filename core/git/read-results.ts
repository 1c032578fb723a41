/* Builds the parts of a result that must be the same whether Git or the library read it. */
import { type ChangedFile, type Ref, submoduleMode } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { EntryType } from './reads';

export const longestSubject = 1000;

const typesByMode: Record<string, EntryType> = {
  '040000': 'directory',
  '120000': 'symlink',
  [submoduleMode]: 'submodule',
};

export function entryType(mode: string): EntryType {
  return typesByMode[mode] ?? 'file';
}

export const refKinds: Record<string, Ref['kind']> = { heads: 'branch', remotes: 'remote', tags: 'tag' };

/** Git lists a nested repository, or a folder that is ignored as a whole, with a closing slash. */
export function withoutSlash(path: string): string {
  return path.endsWith('/') ? path.slice(0, -1) : path;
}

/** Describes an untracked path. One with a closing slash is a nested repository. */
export function untrackedFile(entry: string): ChangedFile {
  const path = withoutSlash(entry);
  const newMode = path === entry ? null : submoduleMode;
  return { path, oldPath: path, status: 'untracked', oldMode: null, newMode, oldId: null, newId: null };
}

export function noCommittedVersion(path: string): Refusal {
  return new Refusal(
    'not_found',
    msg`Git has no committed version of ${path} here.`,
    msg`Check the path and the commit. A new file has no blame until it is committed.`,
  );
}

export function noSuchLines(path: string, lines: number): Refusal {
  return new Refusal(
    'invalid_argument',
    msg`${path} ends at line ${lines}.`,
    msg`Ask for lines that the file has.`,
  );
}
