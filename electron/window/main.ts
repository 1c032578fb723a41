import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { app, Menu } from 'electron';
import { z } from 'zod';
import { sweepScratchCopies } from '../../core/edits/verify/scratch-folder';
import { settleProgramSearch } from '../../core/git/program-search';
import { keepGraphInOwnProcess } from '../../core/graph/client';
import { citationScheme } from '../../core/schemas/citation';
import { homeFolder } from '../../core/settings/home';
import { listRecent } from '../../core/settings/recent';
import { openRepository } from '../../core/settings/trust';
import { log } from '../log';
import { AppWindow } from './app-window';
import { confineChromium } from './confine';
import { serveChannels } from './ipc';
import { openLink } from './links';
import { registerPageScheme, servePage } from './page';
import { startScheduledRefresh } from './scheduled-refresh';

/** A folder or a link. Unpackaged, the first plain argument is the project's own folder. */
function targetFromArguments(): string | undefined {
  const plain = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
  const target = plain[app.isPackaged ? 0 : 1];
  if (target === undefined || target.startsWith(citationScheme)) return target;
  return resolve(target);
}

function reveal(target: string | undefined): Promise<unknown> {
  return (target?.startsWith(citationScheme) ? openLink(target) : AppWindow.reveal(target)).catch((error) =>
    log('A window was not opened:', error),
  );
}

function logFailures(): void {
  log(
    `GitManager ${app.getVersion()} started on Electron ${process.versions.electron}, ${process.platform}.`,
  );
  process.on('uncaughtExceptionMonitor', (error) => log('An error was not caught:', error));
  process.on('unhandledRejection', (error) => log('A failure was not handled:', error));
  process.on('worker', (worker) => worker.on('error', (error) => log('A worker crashed:', error)));
  app.on('child-process-gone', (_, { type, reason }) => log(`A ${type} process ended: ${reason}.`));
}

async function start(target: string | undefined): Promise<void> {
  logFailures();
  // macOS sends a link this way, before the app is ready if the link started it.
  app.on('open-url', (_event, link) => void app.whenReady().then(() => setImmediate(reveal, link)));
  app.on('second-instance', (_event, _argv, _folder, data) => {
    const encoded = z.object({ path: z.string() }).safeParse(data).data?.path;
    void reveal(encoded && decodeURIComponent(encoded));
  });
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit());
  // Each page sends its own menus. Until then a blank one holds the bar's room, so that the page does not jump.
  Menu.setApplicationMenu(process.platform === 'darwin' ? null : Menu.buildFromTemplate([{ label: ' ' }]));
  keepGraphInOwnProcess();
  const isLink = target?.startsWith(citationScheme);
  const path = isLink ? undefined : (target ?? listRecent().find(({ exists }) => exists)?.root);
  // Git looks at the repository while Chromium starts. The window shows a failure.
  const opening = path ? openRepository(path) : undefined;
  opening?.catch(() => {});
  await app.whenReady();
  servePage();
  serveChannels();
  startScheduledRefresh();
  void sweepScratchCopies();
  if (isLink) void reveal(target);
  else new AppWindow(opening);
  app.on('activate', () => AppWindow.all.size === 0 && new AppWindow());
}

// Node calls `node:sqlite` experimental, which is nothing that a user can act on.
process.removeAllListeners('warning');
// The runtime from conda-forge has no graphics libraries, and would try to load them again and again.
if (process.platform === 'linux' && !existsSync(join(dirname(process.execPath), 'libGLESv2.so'))) {
  app.disableHardwareAcceleration();
}
// The page otherwise keeps over 100 MB of garbage while diffs are being read, and is no faster for it.
app.commandLine.appendSwitch('js-flags', '--optimize-for-size');
settleProgramSearch();
app.setPath('userData', join(homeFolder(), 'window'));
registerPageScheme();
confineChromium();
const target = targetFromArguments();
// Encoded, since a path with both a space and a non-Latin character crashes the instance that receives it.
if (app.requestSingleInstanceLock({ path: encodeURIComponent(target ?? '') })) void start(target);
else app.quit();
