import { lstatSync, type Stats } from 'node:fs';
import { crc32 } from 'node:zlib';
import { fileStamp } from '../../git/files/stamp';

/**
 * A `fileStamp` hashed to a number, since the index keeps one for every file. `unsettled` equals no stamp,
 * not even itself, so such a file is always read again.
 */
export type Stamp = number;

const unsettled: Stamp = Number.NaN;
export const absent: Stamp = 0;
/** A second write within one tick of the file system's clock may leave the timestamps unchanged. */
const tickMilliseconds = { fine: 25, coarse: 2000 };

export function statOf(location: string): Stats | undefined {
  try {
    return lstatSync(location, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * Returns the stamp for a file's stat data, or `unsettled` if the file changed too recently for its
 * timestamps to be trusted.
 */
export function stampOf(stats: Stats | undefined, now: number): Stamp {
  if (!stats) return absent;
  const { ctimeMs } = stats;
  const tick = ctimeMs % 10 === 0 ? tickMilliseconds.coarse : tickMilliseconds.fine;
  if (Math.abs(now - ctimeMs) < tick) return unsettled;
  return crc32(fileStamp(stats)) + 1;
}
