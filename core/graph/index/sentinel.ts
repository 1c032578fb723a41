import { type FSWatcher, statfsSync, watch } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { hasCode } from '../../schemas/refusal';

/** ext4, Btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs. A network's file system does not report others' writes. */
const localFileSystems = new Set([
  0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630,
]);
/** Watches are rationed, and the user's editor needs some too. */
const maxFolders = 8000;

/**
 * Can vouch that nothing in some folders changed, which saves looking at every file. Only Linux queues a
 * notice before the write returns, so elsewhere it never vouches.
 */
export class Sentinel {
  readonly #watchers: FSWatcher[] = [];
  #isReliable = process.platform === 'linux';
  #isQuiet = false;

  watch(folder: string): void {
    if (!this.#isReliable) return;
    try {
      if (this.#watchers.length >= maxFolders || !localFileSystems.has(statfsSync(folder).type)) this.close();
      else
        this.#watchers.push(
          watch(folder, { persistent: false }, () => this.disturb()).on('error', () => this.close()),
        );
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) this.close();
    }
  }

  /** Call it just before looking at the files. */
  arm(): void {
    this.#isQuiet = true;
  }

  disturb(): void {
    this.#isQuiet = false;
  }

  async isQuiet(): Promise<boolean> {
    // Between two turns the event loop reads every notice that is queued.
    await setImmediate();
    await setImmediate();
    return this.#isReliable && this.#isQuiet;
  }

  close(): void {
    this.#isReliable = false;
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }
}
