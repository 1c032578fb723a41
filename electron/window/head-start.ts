import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ChannelName } from '../../core/api/table';
import { listChanges } from '../../core/changes/list';
import { readFirstPage } from '../../core/git/history';
import type { Repository } from '../../core/git/repository';
import { openRepository } from '../../core/settings/trust';

/** A status that takes longer no longer holds the rest of the window back. */
const longestMs = 2500;

/**
 * Reads Changes and History while the page is still loading, and lets nothing else compete with them.
 * What it read may be handed out only until the watcher starts, which then reports anything since.
 */
export class HeadStart {
  /** Once Git needs nothing more from this process to go on with the status. */
  readonly underWay: Promise<unknown>;
  /** Once the page has drawn both, or has waited long for them. */
  readonly ended: Promise<void>;
  readonly #reads = new Map<ChannelName, { input: unknown; take(): Promise<unknown> }>();
  readonly #drawn = Promise.withResolvers<void>();
  readonly #stopping = new AbortController();

  static async open(path: string): Promise<HeadStart> {
    return new HeadStart(await openRepository(path));
  }

  constructor(readonly repository: Repository) {
    const { signal } = this.#stopping;
    const changes = listChanges({ ...repository, givesWay: true }, {}, signal);
    const firstPage = readFirstPage(repository, null, signal);
    this.underWay = firstPage.catch(() => {});
    const drawn = Promise.all([
      this.#drawn.promise,
      this.#readAhead('repository.status', undefined, changes),
      this.#readAhead('history.firstPage', { rev: null }, firstPage),
    ]);
    this.ended = Promise.race([drawn, pause(longestMs, null, { ref: false })]).then(() =>
      this.#reads.clear(),
    );
  }

  noteDrawn(): void {
    this.#drawn.resolve();
  }

  stop(): void {
    this.#stopping.abort();
  }

  /** Answers a call of the page's: with what was read ahead, or else with `call`, which waits if it reads too. */
  async answer(channel: ChannelName, input: unknown, isRead: boolean, call: () => unknown): Promise<unknown> {
    const read = this.#reads.get(channel);
    this.#reads.delete(channel);
    const result = read?.take();
    if (read) return isDeepStrictEqual(read.input, input) ? result : call();
    if (isRead) await this.ended;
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
