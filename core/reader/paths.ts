import { isAbsolute, posix, relative, sep } from 'node:path';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

/** Also as Windows and macOS can spell it: with a short name, a stream, or ignorable characters. */
const gitFolder = /(?:^|[/\\])(?:\.git|git~1)[. ]*(?:[:/\\]|$)/i;

/** A drive or a stream; a device, with any extension; or a last dot or space, which most programs drop. */
const specialOnWindows = /:|^(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[1-9¹²³]) *(?:\.|$)|.[. ]$/i;

export function outsideRefusal(path: string): Refusal {
  return new Refusal(
    'path_refused',
    msg`${path} is outside the repository's files.`,
    msg`Give a path relative to the repository root, such as src/main.ts.`,
  );
}

export function isProjectPath(path: string): boolean {
  const leaves = /^(?:[/\\]|[a-z]:[/\\])|(?:^|[/\\])\.\.(?:[/\\]|$)/i.test(path);
  const isSpecial =
    process.platform === 'win32' && path.split(/[/\\]/).some((name) => specialOnWindows.test(name));
  return !leaves && !isSpecial && !gitFolder.test(path.replace(/\p{Cf}/gu, ''));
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

/** Whether a real path is the one that was asked for, as a disk may spell it, and so passes through no link. */
export function isSameName(realPath: string, asked: string): boolean {
  return realPath.normalize().toLowerCase() === asked.normalize().toLowerCase();
}

/** Git's name for a file is not UTF-8, so neither Git nor the disk knows the file by the name that we hold. */
export function mayBeGarbled(path: string): boolean {
  return path.includes('\uFFFD');
}
