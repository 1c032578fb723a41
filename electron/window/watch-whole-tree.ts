import { existsSync } from 'node:fs';
import type { TreeWatch } from './watch-each-folder';

// Naming the backend keeps the library from starting Watchman.
const backend =
  process.platform === 'linux' ? 'inotify' : process.platform === 'win32' ? 'windows' : 'fs-events';

/** For Windows and macOS, which watch a whole tree at once. Gives the function that stops it. */
export async function watchWholeTree({ folder, ignored, onChange, onLost }: TreeWatch) {
  const { default: watcher } = await import('@parcel/watcher');
  const subscription = await watcher.subscribe(
    folder,
    (error, events) => {
      onChange(events.map(({ path }) => path));
      const isGone = events.some(({ path, type }) => path === folder && type === 'delete');
      if (error || isGone || !existsSync(folder)) onLost();
    },
    { backend, ignore: await ignored() },
  );
  return () => subscription.unsubscribe();
}
