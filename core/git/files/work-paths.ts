import { posix, sep } from 'node:path';
import { z } from 'zod';
import { msg } from '../../schemas/message';
import { entersGitFolder, foldersOf, mayBeGarbled, outsideRefusal, withinAny } from '../../schemas/paths';
import { Refusal } from '../../schemas/refusal';

const unsafeOnWindows = /[\\:]/;

export function isWorkPath(path: string): boolean {
  if (process.platform === 'win32' && unsafeOnWindows.test(path)) return false;
  const isPlain = path.split('/').every((name) => name !== '' && name !== '.' && name !== '..');
  return isPlain && !path.includes('\0') && !entersGitFolder(path);
}

/** A path that stays inside the working tree and out of `.git`. */
export const workPathSchema = z.string().refine(isWorkPath);

/** Refuses a path that a snapshot could not bring back. */
export function requireWorkPath(path: string): void {
  if (mayBeGarbled(path)) {
    throw new Refusal(
      'path_refused',
      msg`The name ${path} is not valid UTF-8, so a snapshot cannot keep that file.`,
      msg`Rename the file, or do this in a terminal.`,
    );
  }
  if (!isWorkPath(path)) throw outsideRefusal(path);
}

/** Tests whether a file could not stay beside these: it has the same name, or one is the other's folder. */
export function collidesWith(paths: readonly string[]): (path: string) => boolean {
  const folders = new Set(paths.flatMap(foldersOf));
  const within = withinAny(paths);
  return (path) => folders.has(path) || within(path);
}

/** Spells typed paths as Git does: with forward slashes, and with none at the end. */
export function normalizePaths(paths: readonly string[]): string[] {
  return paths.map((path) => posix.normalize(path.replaceAll(sep, '/')).replace(/(?<=.)\/$/, ''));
}
