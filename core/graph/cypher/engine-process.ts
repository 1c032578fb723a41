import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { childEnvironment } from '../../git/process/environment';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { EngineJob, EngineReply } from './engine';

/** Beyond a query's own limit, the time to fill the tables, or for the engine to notice that limit. */
const extraMs = { loading: 120_000, stopping: 5000 };

function enginePath(): string {
  return fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? 'engine.ts' : 'cypher.js', import.meta.url));
}

/** The engine runs in a child process, which can be killed at any moment and frees all its memory on exit. */
export class EngineProcess {
  readonly #child = spawn(process.execPath, [enginePath()], {
    cwd: '/',
    env: { ...childEnvironment(), ELECTRON_RUN_AS_NODE: '1' },
    windowsHide: true,
  });
  readonly #replies = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
  readonly #closed = once(this.#child, 'close').catch(String);
  #stderr = '';

  constructor() {
    this.#child.stdin.on('error', () => {});
    this.#child.stderr.on('data', (text) => {
      this.#stderr += text;
    });
    // While it waits for a query, it must not keep a command from ending.
    for (const stream of this.#child.stdio) if (stream instanceof Socket) stream.unref();
    this.#child.unref();
  }

  get isRunning(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  async ask(job: EngineJob, signal: AbortSignal): Promise<EngineReply> {
    signal.throwIfAborted();
    const end = () => this.end();
    const timer = setTimeout(end, extraMs[job.setup ? 'loading' : 'stopping'] + job.limit.ms);
    signal.addEventListener('abort', end);
    try {
      this.#child.stdin.write(`${JSON.stringify(job)}\n`);
      const { done, value } = await this.#replies.next();
      if (!done) return JSON.parse(value);
      const ending = await this.#closed;
      signal.throwIfAborted();
      if (this.#child.signalCode === 'SIGKILL') return { exceeded: this.#child.killed ? 'time' : 'memory' };
      throw new Refusal(
        'internal',
        msg`The Cypher engine stopped without an answer.`,
        msg`Try a simpler query. If none works, install GitManager again.`,
        this.#stderr || String(ending),
      );
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
    }
  }

  end(): void {
    this.#child.kill('SIGKILL');
  }
}
