import type { BrowserWindow } from 'electron';
import { log } from './log';

const forgetCrashAfterMs = 60_000;
const waitPerCrashMs = 1000;

/** Reloads a page that has crashed. */
export class CrashRecovery {
  #crashes: number[] = [];
  #crash: 'first' | 'repeated' | null = null;

  constructor(browserWindow: BrowserWindow) {
    browserWindow.webContents.on('render-process-gone', (_, { reason, exitCode }) => {
      if (reason === 'clean-exit') return;
      log(`The page ended: ${reason}, exit code ${exitCode}.`);
      if (reason === 'launch-failed') return;
      const earlier = this.#crashes.filter((time) => Date.now() - time < forgetCrashAfterMs);
      this.#crashes = [...earlier, Date.now()];
      this.#crash = earlier.length > 0 ? 'repeated' : 'first';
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

  /** Whether the page has crashed since this was last asked, and whether it had done so shortly before too. */
  takeCrash() {
    const crash = this.#crash;
    this.#crash = null;
    return crash;
  }
}
