import { lstatSync, type Stats } from 'node:fs';

/** Stands for a file's state on disk. `unsettled` equals nothing, not even itself. */
export type Stamp = number;

const unsettled: Stamp = Number.NaN;
export const absent: Stamp = 0;
/** Within one tick of the file system's clock, a second write may leave the times as they were. */
const tickMilliseconds = { fine: 25, coarse: 2000 };

export function statOf(location: string): Stats | undefined {
  try {
    return lstatSync(location, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function stampOf(stats: Stats | undefined, now: number): Stamp {
  if (!stats) return absent;
  const { ctimeMs, mtimeMs, size, ino } = stats;
  const tick = ctimeMs % 10 === 0 ? tickMilliseconds.coarse : tickMilliseconds.fine;
  if (Math.abs(now - ctimeMs) < tick) return unsettled;
  const parts = [ctimeMs, (ctimeMs % 1) * 1e6, mtimeMs, size, ino];
  return parts.reduce((stamp, part) => (stamp * 1021 + (Math.floor(part) % 2 ** 42)) % (2 ** 42 - 11), 0) + 1;
}
