import type { BrowserWindow } from 'electron';
import { log } from './log';

const forgetCrashAfterMs = 60_000;
const waitPerCrashMs = 1000;

/** Reloads a page that has crashed, and remembers the view that it should come back to. */
export class CrashRecovery {
  view: object | undefined;
  #crashes: number[] = [];
  #hasCrashed = false;

  constructor(browserWindow: BrowserWindow) {
    browserWindow.webContents.on('render-process-gone', (_, { reason, exitCode }) => {
      if (reason === 'clean-exit') return;
      log(`The page ended: ${reason}, exit code ${exitCode}.`);
      if (reason === 'launch-failed') return;
      const earlier = this.#crashes.filter((time) => Date.now() - time < forgetCrashAfterMs);
      this.#crashes = [...earlier, Date.now()];
      this.#hasCrashed = true;
      // After a second crash, the view itself may be the cause.
      if (earlier.length > 0) this.view = undefined;
      setTimeout(
        () => browserWindow.isDestroyed() || browserWindow.reload(),
        earlier.length * waitPerCrashMs,
      );
    });
    browserWindow.webContents.on('console-message', ({ level, sourceId, lineNumber }) => {
      const script = /^gitmanager-app:.*\/([\w.-]+\.js)$/.exec(sourceId)?.[1];
      if (level === 'error' && script) log(`The page reported an error at ${script}:${lineNumber}.`);
    });
  }

  /** Whether the page has crashed since this was last asked. */
  takeCrash(): boolean {
    const hasCrashed = this.#hasCrashed;
    this.#hasCrashed = false;
    return hasCrashed;
  }
}
