import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { SdkReply, SdkRequest, SdkWork } from '../core/schemas/sdk';
import type { OpenOptions, Signal } from './api';
import { cancelled, GitManagerError } from './error';
import type { Invocation } from './program';

interface Pending {
  resolve(result: unknown): void;
  reject(error: unknown): void;
  onEvent: ((event: never) => void) | undefined;
}

const keptLogLength = 2000;
/** How long the process may take to end by itself. It does not read its input while it downloads Electron. */
const closingMs = 5000;
const wrongUsage = 2;

/** JSON would send these as `null` or not at all, and a tool takes either for an argument that was left out. */
function refuseLoss(key: string, value: unknown): unknown {
  const isLost =
    typeof value === 'number' ? !Number.isFinite(value) : /function|symbol|bigint/.test(typeof value);
  if (isLost)
    throw new TypeError(`${key}: ${typeof value === 'number' ? value : `a ${typeof value}`} is not JSON`);
  return value;
}

function toLine(request: SdkRequest): string {
  try {
    // Node's line reader also breaks at these two, which JSON leaves as they are.
    return JSON.stringify(request, refuseLoss)
      .replaceAll('\u2028', '\\u2028')
      .replaceAll('\u2029', '\\u2029');
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    throw new GitManagerError('invalid_argument', `Invalid input: ${cause}`, 'Correct it and try again.');
  }
}

function parseReply(line: string): SdkReply | undefined {
  try {
    return JSON.parse(line) ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * One GitManager process, and the requests that wait for it. It keeps this process alive only while one waits, and it
 * ends when its input does, so also when this process ends or is killed.
 */
export class Connection {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #pending = new Map<number, Pending>();
  readonly #exited: Promise<unknown>;
  #nextId = 0;
  #log = '';
  #hasAnswered = false;
  /** Why no more requests are taken. */
  #failure: GitManagerError | undefined;
  #isClosing = false;

  constructor({ command, args, env }: Invocation, { env: base = process.env, onLog }: OpenOptions) {
    const child = spawn(command, [...args, 'sdk-server'], { env: { ...base, ...env }, windowsHide: true });
    this.#child = child;
    this.#exited = new Promise((resolve) => child.on('close', resolve));
    const log = (text: string) => {
      this.#log = (this.#log + text).slice(-keptLogLength);
      onLog?.(text);
    };
    child.stderr.setEncoding('utf8').on('data', log);
    createInterface({ input: child.stdout }).on('line', (line) => {
      const reply = parseReply(line);
      if (reply?.id === undefined) log(`${line}\n`);
      else this.#receive(reply);
    });
    // The process has ended, which `close` reports.
    child.stdin.on('error', () => {});
    child.on('error', (error) => this.#fail(this.#describeEnd(error.message)));
    child.on('close', (code, signal) => this.#fail(this.#describeEnd(signal ?? `exit status ${code}`, code)));
  }

  async request<Answer>(work: SdkWork, signal?: Signal, onEvent?: Pending['onEvent']): Promise<Answer> {
    if (this.#failure) throw this.#failure;
    if (signal?.aborted) throw cancelled();
    const id = this.#nextId++;
    const cancel = () => this.#abandon(id, cancelled());
    this.#send({ id, ...work });
    const answer = new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject, onEvent }));
    signal?.addEventListener('abort', cancel);
    this.#keepAliveIfNeeded();
    try {
      return (await answer) as Answer;
    } catch (error) {
      // Its stack then leads to the caller, and not to the stream that the reply came from.
      if (error instanceof GitManagerError) Error.captureStackTrace(error);
      throw error;
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#pending.delete(id);
      this.#keepAliveIfNeeded();
    }
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    for (const { reject } of this.#pending.values()) reject(cancelled());
    this.#failure = new GitManagerError('closed', 'The repository was closed.', 'Open it again.');
    this.#keepAliveIfNeeded();
    this.#child.stdin.end();
    const timer = setTimeout(() => {
      this.#child.kill();
      // A program that it started may still hold them open.
      for (const stream of [this.#child.stdout, this.#child.stderr]) stream.destroy();
    }, closingMs);
    await this.#exited;
    clearTimeout(timer);
  }

  #send(request: SdkRequest): void {
    this.#child.stdin.write(`${toLine(request)}\n`);
  }

  #abandon(id: number, error: unknown): void {
    this.#send({ id, kind: 'cancel' });
    this.#pending.get(id)?.reject(error);
    this.#pending.delete(id);
  }

  #receive(reply: SdkReply): void {
    this.#hasAnswered = true;
    const pending = this.#pending.get(reply.id);
    try {
      if ('result' in reply) pending?.resolve(reply.result);
      else if ('event' in reply) pending?.onEvent?.(reply.event as never);
      else {
        const { code, message, hint, output } = reply.error;
        pending?.reject(new GitManagerError(code, message, hint, output));
      }
    } catch (error) {
      // The caller's listener failed.
      this.#abandon(reply.id, error);
    }
  }

  #keepAliveIfNeeded(): void {
    const { stdin, stdout, stderr } = this.#child;
    const method = this.#pending.size > 0 || this.#isClosing ? 'ref' : 'unref';
    for (const handle of [this.#child, ...([stdin, stdout, stderr] as Socket[])]) handle[method]();
  }

  #describeEnd(cause: string, status?: number | null): GitManagerError {
    const message = (what: string) => `GitManager ${what} (${cause}). ${this.#log}`.trim();
    if (this.#hasAnswered)
      return new GitManagerError('closed', message('stopped'), 'Open the repository again.');
    return status === wrongUsage && this.#log.includes('sdk-server')
      ? new GitManagerError('not_installed', 'This GitManager is too old for the SDK.', 'Update it.')
      : new GitManagerError(
          'not_installed',
          message('did not start'),
          'Run "gitmanager doctor" in a terminal.',
        );
  }

  #fail(failure: GitManagerError): void {
    this.#failure ??= failure;
    for (const { reject } of this.#pending.values()) reject(this.#failure);
  }
}
