import { constants } from 'node:fs';
import { copyFile, readlink, realpath, stat, symlink } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The working tree, and its scratch copy. */
export interface Trees {
  original: string;
  copy: string;
}

/** For absolute paths, by the platform's rules for case and drives. */
export function encloses(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The same place in the copy. A place outside the working tree is itself. */
export function twinOf({ original, copy }: Trees, path: string): string {
  return encloses(original, path) ? join(copy, relative(original, path)) : path;
}

export function cloneFile(from: string, to: string): Promise<void> {
  return copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
}

/** Windows lets anybody make a junction, but only some a symbolic link. */
export async function makeLink(target: string, path: string, like: string): Promise<void> {
  if (process.platform !== 'win32') return symlink(target, path);
  const found = await stat(like).catch(() => null);
  if (found?.isDirectory()) await symlink(resolve(dirname(path), target), path, 'junction');
  else if (found) await symlink(target, path, 'file').catch(() => cloneFile(like, path));
}

/** Copies a link so that it leads into the copy wherever the original leads into the working tree. */
export async function copyLink(trees: Trees, path: string): Promise<void> {
  const written = await readlink(path);
  const named = resolve(dirname(path), written);
  const isInside = encloses(trees.original, named);
  const real = isInside ? named : await realpath(named).catch(() => named);
  const target = isInside && !isAbsolute(written) ? written : twinOf(trees, real);
  await makeLink(target, twinOf(trees, path), path);
}
