import type { BrowserWindow } from 'electron';
import type { DraftName, Recovered } from '../../core/api/recovery';
import { log } from './log';

const calmAfterMs = 60_000;
const waitPerCrashMs = 1000;

/** Brings a crashed page back, and holds what is typed in it meanwhile. Nothing of it is written to disk. */
export class Recovery {
  readonly #drafts = new Map<DraftName, object>();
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
      if (earlier.length > 0) this.#drafts.delete('view');
      setTimeout(() => frame.isDestroyed() || frame.reload(), earlier.length * waitPerCrashMs);
    });
    frame.webContents.on('console-message', ({ level, sourceId, lineNumber }) => {
      const script = /^gitmanager-app:.*\/([\w.-]+\.js)$/.exec(sourceId)?.[1];
      if (level === 'error' && script) log(`The page reported an error at ${script}:${lineNumber}.`);
    });
  }

  keep(name: DraftName, draft: object): void {
    this.#drafts.set(name, draft);
  }

  forget(): void {
    this.#drafts.clear();
  }

  restore(): Recovered {
    const afterCrash = this.#hasCrashed;
    this.#hasCrashed = false;
    return { afterCrash, drafts: Object.fromEntries(this.#drafts) };
  }
}
