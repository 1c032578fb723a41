import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import type { Parsed } from '../parse/parsed';
import { startWorker } from '../worker/start';

type Parse = (path: string, bytes: Buffer) => Promise<Parsed>;

/** Most runs have nothing to parse. */
const parseFile: Parse = async (path, bytes) => (await import('../parse/parse')).parseFile(path, bytes);

/** A thread costs about as much to start as this many files to parse. */
const filesPerThread = 150;
const maxThreads = 3;
/** Several files wait at each thread, so that it is not idle while this one parses a long file. */
const filesInFlight = 6;

/** If the thread dies, its files are parsed here. */
function parseIn(worker: Worker): Parse {
  const waiting: ((parsed?: Parsed) => void)[] = [];
  let isAlive = true;
  const giveUp = () => {
    isAlive = false;
    for (const resolve of waiting.splice(0)) resolve();
  };
  worker
    .on('message', (parsed: Parsed) => waiting.shift()?.(parsed))
    .on('error', giveUp)
    .on('exit', giveUp);
  return async (path, bytes) => {
    const parsed = isAlive
      ? await new Promise<Parsed | undefined>((resolve) => {
          waiting.push(resolve);
          worker.postMessage({ path, bytes: new Uint8Array(bytes) });
        })
      : undefined;
    return parsed ?? parseFile(path, bytes);
  };
}

async function parseHere(path: string, bytes: Buffer): Promise<Parsed> {
  // Lets in the other threads' results, and a cancellation.
  await setImmediate();
  return parseFile(path, bytes);
}

/** This thread, and for a long job some more, which take their memory with them when it ends. */
export class Parsers {
  readonly #workers: Worker[];
  readonly #lanes: Parse[];

  constructor(files: number) {
    const length = Math.min(Math.floor(files / filesPerThread), availableParallelism() - 1, maxThreads);
    this.#workers = Array.from({ length }, () => startWorker('parser'));
    this.#lanes = [
      parseHere,
      ...this.#workers.flatMap((worker) => Array<Parse>(filesInFlight).fill(parseIn(worker))),
    ];
  }

  async each<Item>(items: readonly Item[], work: (item: Item, parse: Parse) => Promise<void>): Promise<void> {
    const queue = items.values();
    await Promise.all(
      this.#lanes.map(async (parse) => {
        for (const item of queue) await work(item, parse);
      }),
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }
}
