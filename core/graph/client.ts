import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { IndexProgress } from './query';
import { type Host, hostInProcess, hostInThread } from './worker/handle';
import type { Queries, Reply, Request } from './worker/messages';

interface QueryOptions {
  /** Whether the answer goes to a tool, and so must leave out what the policy withholds. */
  shared?: boolean | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: IndexProgress) => void) | undefined;
}

/** How long the worker waits for another query before it ends. Ending is how it gives its memory back. */
const idleMilliseconds = { usual: 3 * 60_000, afterLargeIndex: 2000 };
/** Parsing this many files leaves memory behind that later queries do not need, since the results are stored. */
const largeIndexFiles = 300;
/**
 * The repositories for which a worker has already been ended early. It happens once for each, because a
 * repository whose store cannot be written is parsed again by every new worker.
 */
const endedEarly = new Set<string>();

/** The graph's worker. It keeps the process alive only while it has work, and ends when long idle. */
class Connection {
  readonly #worker: Host;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #idle: NodeJS.Timeout | undefined;
  #idleMilliseconds = idleMilliseconds.usual;
  #nextId = 0;
  isOpen = true;

  constructor(worker: Host) {
    this.#worker = worker;
    worker.events
      .on('message', (reply: Reply) => this.#waiting.get(reply.id)?.(reply))
      .on('error', (error: Error) => this.#close(error.message))
      .on('exit', (code: number | null, signal?: string) => this.#close(signal ?? `exit code ${code}`));
    this.#rest();
  }

  async ask(request: Omit<Extract<Request, { name: string }>, 'id'>, { signal, onProgress }: QueryOptions) {
    const id = this.#nextId++;
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const cancel = () => {
      this.#worker.send({ id, cancel: true });
      reject(signal?.reason);
    };
    this.#waiting.set(id, (reply) => {
      if ('progress' in reply) {
        if (reply.progress.total >= largeIndexFiles) this.#endEarly(request.repository);
        onProgress?.(reply.progress);
      } else if ('refusal' in reply) reject(Refusal.revive(reply.refusal));
      else resolve(reply.result);
    });
    signal?.addEventListener('abort', cancel);
    clearTimeout(this.#idle);
    this.#worker.ref();
    try {
      this.#worker.send({ id, ...request });
      return await promise;
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#waiting.delete(id);
      if (this.#waiting.size === 0) this.#rest();
    }
  }

  #endEarly({ root }: Repository): void {
    if (!endedEarly.has(root)) this.#idleMilliseconds = idleMilliseconds.afterLargeIndex;
    endedEarly.add(root);
  }

  #rest(): void {
    this.#worker.unref();
    this.#idle = setTimeout(() => {
      this.isOpen = false;
      this.#worker.end();
    }, this.#idleMilliseconds).unref();
  }

  #close(cause: string): void {
    this.isOpen = false;
    const refusal = new Refusal(
      'internal',
      msg`The code graph stopped: ${cause}`,
      msg`Try again. If it repeats, run gitmanager index --rebuild.`,
    ).toJSON();
    for (const [id, settle] of this.#waiting) settle({ id, refusal });
  }
}

let connection: Connection | undefined;
let startHost = hostInThread;

export function keepGraphInOwnProcess(): void {
  startHost = hostInProcess;
}

function connect(): Connection {
  if (!connection?.isOpen) connection = new Connection(startHost());
  return connection;
}

/** Starts the graph's thread, so that it loads while the caller does something else. */
export function startGraph(): void {
  connect();
}

/** Runs a query off this thread, on graphs that are brought up to date first. */
export async function runQuery<Name extends keyof Queries>(
  repository: Repository,
  name: Name,
  input: Parameters<Queries[Name]> extends [unknown, infer Input] ? Input : object,
  options: QueryOptions = {},
): Promise<Awaited<ReturnType<Queries[Name]>>> {
  options.signal?.throwIfAborted();
  const result = await connect().ask({ name, input, repository, shared: options.shared ?? false }, options);
  return result as Awaited<ReturnType<Queries[Name]>>;
}

/** Brings the stored index up to date with the working tree. */
export function indexRepository(
  repository: Repository,
  { rebuild = false, ...options }: Omit<QueryOptions, 'shared'> & { rebuild?: boolean | undefined } = {},
) {
  return runQuery(repository, 'buildIndex', { rebuild }, options);
}
