import { type Dirent, readdirSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { type Stamp, stampOf, statOf } from './stamps';

interface Guard {
  stamp: Stamp;
  /** For a folder: its identity, and the names and kinds of what it holds. */
  holds?: string;
}

function lookAtFolder(location: string) {
  const stats = statOf(location);
  const stamp = stampOf(stats, Date.now());
  let entries: Dirent[] = [];
  try {
    entries = readdirSync(location, { withFileTypes: true });
  } catch {}
  const names = entries.map((entry) => `${entry.name}${entry.isDirectory() ? '/' : ''}`).join('\0');
  return { entries, stamp, holds: `${stats?.ino} ${stats?.birthtimeMs} ${names.length} ${crc32(names)}` };
}

/** The files and folders that decide which paths Git lists. While they hold, it need not be asked again. */
export class Guards {
  readonly #guards = new Map<string, Guard>();

  addFile(location: string): void {
    this.#guards.set(location, { stamp: stampOf(statOf(location), Date.now()) });
  }

  addFolder(location: string): Dirent[] {
    const { entries, ...guard } = lookAtFolder(location);
    this.#guards.set(location, guard);
    return entries;
  }

  hold(): boolean {
    const now = Date.now();
    for (const [location, guard] of this.#guards) {
      if (stampOf(statOf(location), now) === guard.stamp) continue;
      if (guard.holds === undefined) return false;
      // Many editors save by renaming a new file over the old, which touches the folder and changes no name.
      const { stamp, holds } = lookAtFolder(location);
      if (holds !== guard.holds) return false;
      guard.stamp = stamp;
    }
    return true;
  }
}
