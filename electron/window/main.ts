import { join, resolve } from 'node:path';
import { app } from 'electron';
import { z } from 'zod';
import { homeFolder } from '../../core/settings/home';
import { listRecent } from '../../core/settings/recent';
import { AppWindow } from './app-window';
import { serveChannels } from './ipc';
import { registerPageScheme, servePage } from './page';

/** Unpackaged, the first plain argument is the project's own folder. */
function pathFromArguments(): string | undefined {
  const plain = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
  const path = plain[app.isPackaged ? 0 : 1];
  return path === undefined ? undefined : resolve(path);
}

async function start(path: string | undefined): Promise<void> {
  app.on('second-instance', (_event, _argv, _folder, data) => {
    void AppWindow.reveal(z.object({ path: z.string() }).safeParse(data).data?.path);
  });
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit());
  await app.whenReady();
  servePage();
  serveChannels();
  new AppWindow(path ?? listRecent().find(({ exists }) => exists)?.root);
  app.on('activate', () => AppWindow.all.size === 0 && new AppWindow());
}

app.setPath('userData', join(homeFolder(), 'window'));
registerPageScheme();
const path = pathFromArguments();
if (app.requestSingleInstanceLock({ path })) void start(path);
else app.quit();
