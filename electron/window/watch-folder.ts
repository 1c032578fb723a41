import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import watcher, { type AsyncSubscription, type Event } from '@parcel/watcher';
import { log } from './log';

const restartDelayMs = 300;
const foldersChecked = 200;

interface FolderWatch {
  folder: string;
  /** Paths to leave unwatched, asked for again at each restart. */
  ignored(): Promise<string[]> | string[];
  /** `null` means that changes may have been missed. */
  onChange(paths: string[] | null): void;
}

async function holdsFolders({ path }: Event): Promise<boolean> {
  const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
  return entries.some((entry) => entry.isDirectory());
}

/** Watches a folder tree until `stop` is called. */
export function watchFolder({ folder, ignored, onChange }: FolderWatch): {
  restart(): void;
  stop(): Promise<void>;
} {
  let subscription: AsyncSubscription | undefined;
  let stopped = false;
  let timer: NodeJS.Timeout | undefined;

  async function subscribe(): Promise<void> {
    await subscription?.unsubscribe().catch(() => {});
    subscription = undefined;
    if (stopped) return;
    // A watch does not see its own folder come back after a move or a deletion.
    if (!existsSync(folder)) return restart();
    try {
      // Naming the backend keeps the library from starting Watchman.
      const backend =
        process.platform === 'linux' ? 'inotify' : process.platform === 'win32' ? 'windows' : 'fs-events';
      subscription = await watcher.subscribe(folder, receive, { backend, ignore: await ignored() });
    } catch (error) {
      log('Changes will show only when the window is focused:', error);
    }
    onChange(null);
  }

  function restart(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      latest = latest.then(subscribe);
    }, restartDelayMs);
  }

  async function receive(error: Error | null, events: Event[]): Promise<void> {
    onChange(error ? null : events.map(({ path }) => path));
    if (!existsSync(folder) || events.some(({ path, type }) => path === folder && type === 'delete'))
      return restart();
    if (error || process.platform !== 'linux') return;
    // inotify misses a folder that is made inside a new folder before that one's watch is in place.
    const created = events.filter(({ type }) => type === 'create');
    if (created.length > foldersChecked || (await Promise.all(created.map(holdsFolders))).includes(true))
      restart();
  }

  let latest = subscribe();
  return {
    restart,
    stop() {
      stopped = true;
      clearTimeout(timer);
      return latest.then(subscribe);
    },
  };
}
