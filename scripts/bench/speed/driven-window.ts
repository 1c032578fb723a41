import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestRepository } from '../../../testing/sandbox';
import { ensureElectron } from '../../setup/electron.mjs';
import { projectRoot } from '../../setup/project.mjs';
import { paintedWhen } from './page';

export type ProbeRequest =
  | { kind: 'page'; script: string }
  | { kind: 'type'; character: string }
  | { kind: 'startTrace'; categories: string[] }
  | { kind: 'stopTrace'; path: string }
  | { kind: 'watchDelays' | 'longestDelay' };

const siblingFile = (name: string) => fileURLToPath(new URL(name, import.meta.url));

/** An Electron window with `probe.cjs` in it. */
export class DrivenWindow {
  readonly launchedAt = Date.now();
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #nextId = 0;

  static empty({ env }: TestRepository): DrivenWindow {
    return new DrivenWindow([siblingFile('empty-window.cjs')], env);
  }

  static on({ root, env }: TestRepository, more: Record<string, string> = {}): DrivenWindow {
    // The window would open where the last measurement left it.
    if (env.GITMANAGER_HOME) rmSync(join(env.GITMANAGER_HOME, 'places'), { recursive: true, force: true });
    return new DrivenWindow([projectRoot, root], { ...env, ...more });
  }

  private constructor(args: string[], env: Record<string, string>) {
    const flags = [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), '--disable-gpu'];
    this.#child = spawn(ensureElectron(), ['-r', siblingFile('probe.cjs'), ...flags, ...args], {
      env,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#child.on('message', ({ id, value, error }: { id: number; value: unknown; error?: string }) => {
      if (error) this.#waiting.get(id)?.reject(new Error(error));
      else this.#waiting.get(id)?.resolve(value);
      this.#waiting.delete(id);
    });
    this.#child.on('exit', () => {
      for (const { reject } of this.#waiting.values()) reject(new Error('The window has closed.'));
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  send(request: ProbeRequest): Promise<unknown> {
    const [id, answer] = [this.#nextId++, Promise.withResolvers()];
    this.#waiting.set(id, answer);
    this.#child.send({ id, request });
    return answer.promise;
  }

  /** Runs a function of `page.ts` in the page. */
  async inPage<Args extends unknown[], Result>(work: (...args: Args) => Result, ...args: Args) {
    // The TypeScript loader wraps inner functions in `__name`.
    const script = `{ const __name = (named) => named; const paintedWhen = ${paintedWhen}; (${work})(...${JSON.stringify(args)}) }`;
    return (await this.send({ kind: 'page', script })) as Awaited<Result>;
  }

  async close(): Promise<void> {
    if (!this.#child.connected) return;
    const ended = once(this.#child, 'exit');
    this.#child.disconnect();
    await ended;
  }

  async use<Result>(work: (window: DrivenWindow) => Promise<Result>): Promise<Result> {
    return work(this).finally(() => this.close());
  }
}
