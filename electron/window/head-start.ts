import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ChannelName } from '../../core/api/table';
import { listChanges } from '../../core/changes/list';
import { readFirstPage } from '../../core/git/commands/history';
import type { Repository } from '../../core/git/repository';
import { openRepository } from '../../core/settings/trust';

/** A status that takes longer no longer holds the rest of the window back. */
const longestMs = 2500;

/**
 * Reads Changes and History while the page is still loading, and lets nothing else compete with them.
 * What it read may be handed out only until the watcher starts, which then reports anything since.
 */
export class HeadStart {
  /** Once the page has drawn Changes, or has waited long for it. */
  readonly ended: Promise<void>;
  readonly #reads = new Map<ChannelName, { input: unknown; result: Promise<unknown> }>();
  readonly #drawn = Promise.withResolvers<void>();
  readonly #stopping = new AbortController();

  /** Resolves once Git is at work on the status. */
  static async open(path: string): Promise<HeadStart> {
    const headStart = new HeadStart(await openRepository(path));
    await nextTurn();
    return headStart;
  }

  constructor(readonly repository: Repository) {
    const { signal } = this.#stopping;
    this.#keep('repository.status', undefined, listChanges({ ...repository, lowPriority: true }, {}, signal));
    this.#keep('history.firstPage', { rev: null }, readFirstPage(repository, null, signal));
    this.ended = Promise.race([this.#drawn.promise, pause(longestMs, null, { ref: false })]).then(() =>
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
    if (read) return isDeepStrictEqual(read.input, input) ? read.result : call();
    if (isRead) await this.ended;
    return call();
  }

  #keep(channel: ChannelName, input: unknown, result: Promise<unknown>): void {
    // The page may never ask for it.
    result.catch(() => {});
    this.#reads.set(channel, { input, result });
  }
}
