import { isAbsolute, posix, relative, sep } from 'node:path';
import { entersGitFolder, outsideRefusal } from '../schemas/paths';

/** A drive or a stream; a device, with any extension; or a last dot or space, which most programs drop. */
const specialOnWindows = /:|^(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[1-9¹²³]) *(?:\.|$)|.[. ]$/i;

export function isProjectPath(path: string): boolean {
  const leaves = /^(?:[/\\]|[a-z]:[/\\])|(?:^|[/\\])\.\.(?:[/\\]|$)/i.test(path);
  const isSpecial =
    process.platform === 'win32' && path.split(/[/\\]/).some((name) => specialOnWindows.test(name));
  return !leaves && !isSpecial && !entersGitFolder(path);
}

/** A path in Git's spelling, with `''` for the root. Refuses one that leaves the root or enters `.git`. */
export function projectPath(given: string): string {
  if (given.includes('\0') || !isProjectPath(given)) throw outsideRefusal(given);
  const path = posix.normalize(given.replaceAll(sep, '/')).replace(/\/$/, '');
  return path === '.' ? '' : path;
}

/** The project path of a real, absolute path, or `null` if it is not among the project's files. */
export function withinRoot(root: string, realPath: string): string | null {
  const path = relative(root, realPath).replaceAll(sep, '/');
  return !isAbsolute(path) && isProjectPath(path) ? path : null;
}

/**
 * Whether a real path is the one that was asked for, apart from letter case and Unicode form, and so passes
 * through no link.
 */
export function isSameName(realPath: string, asked: string): boolean {
  return realPath.normalize().toLowerCase() === asked.normalize().toLowerCase();
}
