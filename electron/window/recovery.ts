import type { BrowserWindow } from 'electron';
import { log } from './log';

const calmAfterMs = 60_000;
const waitPerCrashMs = 1000;

/** Brings a crashed page back, and holds what it was showing meanwhile. */
export class Recovery {
  view: object | undefined;
  #crashes: number[] = [];
  #hasCrashed = false;

  constructor(frame: BrowserWindow) {
    frame.webContents.on('render-process-gone', (_, { reason, exitCode }) => {
      if (reason === 'clean-exit') return;
      log(`The page ended: ${reason}, exit code ${exitCode}.`);
      if (reason === 'launch-failed') return;
      const earlier = this.#crashes.filter((time) => Date.now() - time < calmAfterMs);
      this.#crashes = [...earlier, Date.now()];
      this.#hasCrashed = true;
      // What it was showing may be the cause.
      if (earlier.length > 0) this.view = undefined;
      setTimeout(() => frame.isDestroyed() || frame.reload(), earlier.length * waitPerCrashMs);
    });
    frame.webContents.on('console-message', ({ level, sourceId, lineNumber }) => {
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
