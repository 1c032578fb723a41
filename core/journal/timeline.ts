import { findStoppedOperation } from '../git/commands/stopped-operation';
import type { Repository } from '../git/repository';
import type { Journal, JournalEntry } from '../schemas/journal';
import {
  createUndoneTest,
  type Entry,
  hasUnconfirmedPush,
  isInThisWorktree,
  isOpen,
  isPushing,
  isRunning,
  readEntries,
} from './entries';
import { refreshJournal } from './refresh';
import { identifyStop } from './stop';

const redoable = ['undo', 'go-back'];

/** A failure is put back, but what its hooks did to files stays. An action that did nothing only keeps files. */
export function hadEffect({ state, kind, undoable }: Entry): boolean {
  return state === 'done' ? undoable || kind !== 'action' : state === 'failed' && undoable;
}

/** The journal as one working tree sees it at one moment. */
export class Timeline {
  readonly isUndone: (entry: Entry) => boolean;

  private constructor(
    readonly repository: Repository,
    private readonly interrupted: ReadonlySet<string>,
    private readonly stop: string | null,
  ) {
    this.isUndone = createUndoneTest(repository);
  }

  /** `interrupted` are the entries whose process has died. */
  static async of(repository: Repository, interrupted: ReadonlySet<string>): Promise<Timeline> {
    return new Timeline(
      repository,
      interrupted,
      await identifyStop(repository, await findStoppedOperation(repository)),
    );
  }

  /** Newest first, and read only as far as they are asked for. */
  entries() {
    return readEntries(this.repository).filter(({ state }) => state !== 'forgotten');
  }

  /** Whether its change can be taken back here and now, whether or not it has been already. */
  isReversible(entry: Entry): boolean {
    if (!hadEffect(entry) || !entry.undoable) return false;
    return (
      !entry.isWorktreeLocal || (isInThisWorktree(this.repository, entry) && entry.duringStop === this.stop)
    );
  }

  /** Undoing a plan that is paused or was interrupted aborts it. */
  isUndoable(entry: Entry): boolean {
    if (!isOpen(entry)) return this.isReversible(entry) && !this.isUndone(entry);
    const hasStopped = entry.state === 'paused' || this.interrupted.has(entry.id);
    return hasStopped && entry.kind !== 'step' && isInThisWorktree(this.repository, entry);
  }

  #own() {
    return this.entries().filter((entry) => {
      const belongsToPastStop =
        entry.isWorktreeLocal && entry.duringStop !== null && entry.duringStop !== this.stop;
      return (
        (hadEffect(entry) || isOpen(entry)) &&
        entry.kind !== 'step' &&
        !belongsToPastStop &&
        isInThisWorktree(this.repository, entry)
      );
    });
  }

  /** The latest thing done that still stands. It may be one that cannot be undone, such as a push. */
  get latest(): Entry | undefined {
    return this.#own().find((entry) => isOpen(entry) || (entry.undoes.length === 0 && !this.isUndone(entry)));
  }

  /** The latest undo that still stands, unless something new has been done since. */
  get latestUndo(): Entry | undefined {
    const entry = this.#own().find(
      (candidate) => candidate.kind !== 'redo' && !(candidate.undoes.length > 0 && this.isUndone(candidate)),
    );
    return entry && redoable.includes(entry.kind) && !isOpen(entry) ? entry : undefined;
  }

  describe(entry: Entry): JournalEntry {
    const { id, kind, summary, createdAt, plan, undoes, worktree, refs, fileCount } = entry;
    const state = this.#stateOf(entry);
    return {
      id,
      kind,
      summary,
      state,
      createdAt,
      plan,
      undoes,
      worktree,
      refs,
      fileCount,
      undoable: this.isUndoable(entry),
    };
  }

  #stateOf(entry: Entry): JournalEntry['state'] {
    if (isRunning(entry)) return this.interrupted.has(entry.id) ? 'interrupted' : 'running';
    if (isPushing(entry)) return 'running';
    if (entry.state === 'aborted' || this.isUndone(entry)) return 'undone';
    if (hasUnconfirmedPush(entry)) return 'failed';
    return entry.state === 'paused' || entry.state === 'failed' ? entry.state : 'done';
  }
}

/** The newest `limit` entries, or all of them. */
export async function readJournal(repository: Repository, limit = Infinity): Promise<Journal> {
  const timeline = await Timeline.of(repository, await refreshJournal(repository));
  const next = (entry: Entry | undefined) => (entry && timeline.isUndoable(entry) ? entry.id : null);
  return {
    entries: [...timeline.entries().take(limit)].map((entry) => timeline.describe(entry)),
    nextUndo: next(timeline.latest),
    nextRedo: next(timeline.latestUndo),
  };
}
