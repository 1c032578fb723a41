import { constants } from 'node:fs';
import { copyFile, readlink, realpath, stat, symlink } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The root folders of the working tree and of its scratch copy. */
export interface ScratchRoots {
  original: string;
  copy: string;
}

/** Checks whether an absolute path is in a folder, by the platform's rules for letter case and drives. */
export function encloses(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Maps a path in the working tree to the same path in the copy. Any other path is returned unchanged. */
export function pathInCopy({ original, copy }: ScratchRoots, path: string): string {
  return encloses(original, path) ? join(copy, relative(original, path)) : path;
}

export function cloneFile(from: string, to: string): Promise<void> {
  return copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
}

/** Creates a link. On Windows a folder gets a junction, because symbolic links need a privilege. */
export async function makeLink(target: string, path: string, like: string): Promise<void> {
  if (process.platform !== 'win32') return symlink(target, path);
  const found = await stat(like).catch(() => null);
  if (found?.isDirectory()) await symlink(resolve(dirname(path), target), path, 'junction');
  else if (found) await symlink(target, path, 'file').catch(() => cloneFile(like, path));
}

/**
 * Copies a symbolic link. If the original points into the working tree, the new link points into the copy.
 */
export async function copyLink(roots: ScratchRoots, path: string): Promise<void> {
  const written = await readlink(path);
  const named = resolve(dirname(path), written);
  const isInside = encloses(roots.original, named);
  const real = isInside ? named : await realpath(named).catch(() => named);
  const target = isInside && !isAbsolute(written) ? written : pathInCopy(roots, real);
  await makeLink(target, pathInCopy(roots, path), path);
}
