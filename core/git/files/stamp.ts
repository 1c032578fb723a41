import { type Stats, statSync } from 'node:fs';

/**
 * A short text that changes whenever a file is written, replaced or given another mode. It is empty where there is
 * no file. Making or removing a hard link changes the file's `ctime`, so `ignoreHardLinks` leaves that last part
 * empty while the file has more than one name.
 */
export function fileStamp(stats: Stats | undefined, { ignoreHardLinks = false } = {}): string {
  if (!stats) return '';
  const ctime = ignoreHardLinks && stats.nlink > 1 ? '' : stats.ctimeMs;
  return `${stats.ino},${stats.size},${stats.mtimeMs},${stats.mode},${ctime}`;
}

/** The stamp of the file or folder at a path. It is empty if that cannot be read. */
export function readStamp(file: string): string {
  try {
    return fileStamp(statSync(file, { throwIfNoEntry: false }));
  } catch {
    return '';
  }
}
