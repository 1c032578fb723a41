import { setFlagsFromString } from 'node:v8';
import { app, type BrowserWindow } from 'electron';
import { z } from 'zod';
import { sweepScratchCopies } from '../../core/edits/verify/scratch-folder';
import { keepGraphInOwnProcess } from '../../core/graph/client';
import { citationScheme } from '../../core/schemas/citation';
import { AppWindow } from './app-window';
import type { HeadStart } from './head-start';
import { serveChannels } from './ipc';
import { openLink } from './links';
import { log } from './log';
import { startScheduledRefresh } from './scheduled-refresh';

/** Shows a folder or a link, or else brings a window forward. */
export function reveal(target: string | undefined): void {
  (target?.startsWith(citationScheme) ? openLink(target) : AppWindow.reveal(target)).catch((error) =>
    log('A window was not opened:', error),
  );
}

/** Takes what a second instance was started with. */
export function revealHandedOver(data: unknown): void {
  const encoded = z.object({ path: z.string() }).safeParse(data).data?.path;
  reveal(encoded && decodeURIComponent(encoded));
}

export function run(
  first: { link: string } | { frame: BrowserWindow; opening: Promise<HeadStart> | undefined },
): void {
  // This process does little work of its own, so its heap may as well stay small.
  setFlagsFromString('--optimize-for-size');
  keepGraphInOwnProcess();
  serveChannels();
  startScheduledRefresh();
  void sweepScratchCopies();
  if ('link' in first) reveal(first.link);
  else new AppWindow(first.opening, first.frame);
  app.on('activate', () => AppWindow.all.size === 0 && new AppWindow());
}
