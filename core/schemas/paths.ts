import { msg } from './message';
import { Refusal } from './refusal';

/** A path's last part. */
export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folder that holds a path, with `''` for the root. */
export function parentFolder(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The folders that hold a path, outermost first. */
export function foldersOf(path: string): string[] {
  const folders: string[] = [];
  for (let slash = path.indexOf('/'); slash !== -1; slash = path.indexOf('/', slash + 1)) {
    folders.push(path.slice(0, slash));
  }
  return folders;
}

/** Whether a path is this one, or lies below it. All lie below `''`, the root. */
export function isWithin(path: string, folder = ''): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** Returns a test of whether a path is one of these or lies below one. It is as fast for many paths as for few. */
export function withinAny(paths: Iterable<string>): (path: string) => boolean {
  const set = new Set(paths);
  // The paths of one folder usually come together.
  let last = { folder: '', isCovered: false };
  return (path) => {
    const folder = parentFolder(path);
    if (folder !== last.folder) last = { folder, isCovered: foldersOf(path).some((each) => set.has(each)) };
    return last.isCovered || set.has(path);
  };
}

export function outsideRefusal(path: string): Refusal {
  return new Refusal(
    'path_refused',
    msg`${path} is outside the repository's files.`,
    msg`Give a path relative to the repository root, such as src/main.ts.`,
  );
}

/** Whether a file's real name may not be UTF-8, in which case neither Git nor the disk knows it by this path. */
export function mayBeGarbled(path: string): boolean {
  return path.includes('\uFFFD');
}

const gitFolder = /(?:^|[/\\])(?:\.git|git~1)[. ]*(?:[:/\\]|$)/i;

/**
 * Whether a path goes into `.git`, however a file system spells that: by short name, stream or ignorable
 * characters.
 */
export function entersGitFolder(path: string): boolean {
  return gitFolder.test(path.replace(/\p{Cf}/gu, ''));
}

let collator: Intl.Collator | undefined;

/** Orders names as a file manager does: `file2` before `file10`. */
export function compareNames(one: string, other: string): number {
  // Made on first use, since making it is slow and every command loads this file.
  collator ??= new Intl.Collator(undefined, { numeric: true });
  return collator.compare(one, other);
}
