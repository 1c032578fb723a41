import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { app, Menu } from 'electron';
import { z } from 'zod';
import { sweepScratchCopies } from '../../core/edits/verify/scratch-folder';
import { homeFolder } from '../../core/settings/home';
import { listRecent } from '../../core/settings/recent';
import { AppWindow } from './app-window';
import { serveChannels } from './ipc';
import { registerPageScheme, servePage } from './page';
import { startScheduledRefresh } from './scheduled-refresh';

/** Unpackaged, the first plain argument is the project's own folder. */
function pathFromArguments(): string | undefined {
  const plain = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
  const path = plain[app.isPackaged ? 0 : 1];
  return path === undefined ? undefined : resolve(path);
}

async function start(path: string | undefined): Promise<void> {
  app.on('second-instance', (_event, _argv, _folder, data) => {
    const encoded = z.object({ path: z.string() }).safeParse(data).data?.path;
    void AppWindow.reveal(encoded && decodeURIComponent(encoded));
  });
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit());
  // Each page sends its own menus; until then there is none, rather than Electron's.
  Menu.setApplicationMenu(null);
  await app.whenReady();
  servePage();
  serveChannels();
  startScheduledRefresh();
  void sweepScratchCopies();
  new AppWindow(path ?? listRecent().find(({ exists }) => exists)?.root);
  app.on('activate', () => AppWindow.all.size === 0 && new AppWindow());
}

// Node calls `node:sqlite` experimental, which is nothing that a user can act on.
process.removeAllListeners('warning');
// The runtime from conda-forge has no graphics libraries, and would try to load them again and again.
if (process.platform === 'linux' && !existsSync(join(dirname(process.execPath), 'libGLESv2.so'))) {
  app.disableHardwareAcceleration();
}
app.setPath('userData', join(homeFolder(), 'window'));
registerPageScheme();
const path = pathFromArguments();
// Encoded, since a path with both a space and a non-Latin character crashes the instance that receives it.
if (app.requestSingleInstanceLock({ path: encodeURIComponent(path ?? '') })) void start(path);
else app.quit();
