import { basename, join } from 'node:path';
import { EventEmitter, Uri, workspace } from 'vscode';
import { type Area, type CallOptions, open, type Progress, type Repository } from '../../../sdk';
import { log } from './log';
import { pathWithin, realPath } from './paths';
import { requireProgram } from './program';

/** Saving all files, or a checkout, changes many in turn. */
const settlingMs = 300;

/** One working tree, with its GitManager process. */
export class Project {
  readonly name: string;
  readonly opening: Promise<Repository>;
  readonly #closing = new AbortController();
  readonly #changed = new EventEmitter<ReadonlySet<Area>>();
  readonly onChange = this.#changed.event;
  #background: Promise<unknown> = Promise.resolve();
  #settling: NodeJS.Timeout | undefined;
  indexing: Progress | undefined;
  /** Why it did not open, or is no longer kept up to date. */
  failure: unknown;

  constructor(
    readonly root: string,
    private readonly onStatus: () => void,
  ) {
    this.name = basename(root);
    const { signal } = this.#closing;
    this.opening = (async () => open(root, { program: requireProgram(), signal, onLog: log }))();
    this.#watch().catch((error) => {
      this.failure = error;
      if (signal.aborted) return;
      // What it said can no longer be kept true. Those who ask again now get the failure, and drop their answers.
      this.#changed.fire(new Set(['files']));
      onStatus();
    });
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  async #watch(): Promise<void> {
    const areas = new Set<Area>();
    await (await this.opening).watch((area) => {
      // The timer is not put back, so that a file that never rests cannot hold up the others.
      if (areas.size === 0) {
        this.#settling = setTimeout(() => {
          this.#changed.fire(new Set(areas));
          areas.clear();
        }, settlingMs);
      }
      areas.add(area);
    });
  }

  /** Runs work that nobody asked for, one piece at a time, so that what the user does ask for need not queue. */
  inBackground<Answer>(
    work: (repository: Repository, options: CallOptions) => Promise<Answer>,
  ): Promise<Answer> {
    const setIndexing = (progress?: Progress) => {
      const before = this.indexing;
      this.indexing = progress && progress.done < progress.total ? progress : undefined;
      if (this.indexing !== before) this.onStatus();
    };
    const done = this.#background
      .then(async () => work(await this.opening, { onProgress: setIndexing }))
      .finally(setIndexing);
    this.#background = done.catch(() => {});
    return done;
  }

  /** Names a file as the editor does, which is through the link if a folder was opened by one. */
  uriOf(path: string): Uri {
    const file = join(this.root, path);
    for (const { uri } of workspace.workspaceFolders ?? []) {
      const inner = pathWithin(realPath(uri.fsPath), file);
      if (inner !== undefined) return Uri.joinPath(uri, inner);
    }
    return Uri.file(file);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#changed.dispose();
    clearTimeout(this.#settling);
    await (await this.opening.catch(() => undefined))?.close();
  }
}
