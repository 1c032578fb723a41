import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type ChannelName, channels } from '../../core/api/table';
import { listChanges } from '../../core/changes/list';
import { readFirstPage } from '../../core/git/history';
import type { Repository } from '../../core/git/repository';

/** A status that takes longer no longer holds the rest of the window back. */
const longestMs = 2500;
const drawingMs = 80;

/**
 * Reads Changes and History while the page is still loading, and lets nothing else compete with them.
 * What it read may be handed out only until the watcher starts, which then reports anything since.
 */
export class HeadStart {
  /** Once the page has drawn both, or has waited long for them. */
  readonly ended: Promise<void>;
  readonly #reads = new Map<ChannelName, { input: unknown; take(): Promise<unknown> }>();

  constructor(repository: Repository, signal: AbortSignal) {
    const handedOut = Promise.all([
      this.#readAhead('repository.status', undefined, listChanges(repository, {}, signal)),
      this.#readAhead('history.firstPage', { rev: null }, readFirstPage(repository, null, signal)),
    ]).then(() => pause(drawingMs));
    this.ended = Promise.race([handedOut, pause(longestMs, null, { ref: false })]).then(() =>
      this.#reads.clear(),
    );
  }

  /** Answers a call of the page's: with what was read ahead, or else with `call`, in its turn. */
  async answer(channel: ChannelName, input: unknown, call: () => unknown): Promise<unknown> {
    const read = this.#reads.get(channel);
    this.#reads.delete(channel);
    const result = read?.take();
    if (read) return isDeepStrictEqual(read.input, input) ? result : call();
    if (channels[channel].dependsOn.length > 0) await this.ended;
    return call();
  }

  #readAhead(channel: ChannelName, input: unknown, result: Promise<unknown>): Promise<unknown> {
    const asked = Promise.withResolvers<void>();
    const take = () => {
      asked.resolve();
      return result;
    };
    this.#reads.set(channel, { input, take });
    return Promise.allSettled([asked.promise, result]);
  }
}
