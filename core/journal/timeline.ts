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

/**
 * Whether an ended entry changed anything. A failed one did only if its hooks changed files, and an action that
 * only saved files did not.
 */
export function hadEffect({ state, kind, undoable }: Entry): boolean {
  return state === 'done' ? undoable || kind !== 'action' : state === 'failed' && undoable;
}

/** The journal as seen from one working tree at one moment. It decides what can be undone or redone. */
export class Timeline {
  readonly isUndone: (entry: Entry) => boolean;

  private constructor(
    readonly repository: Repository,
    private readonly interrupted: ReadonlySet<string>,
    private readonly stop: string | null,
  ) {
    this.isUndone = createUndoneTest(repository);
  }

  /** `interrupted` holds the ids of the entries whose process has died. */
  static async of(repository: Repository, interrupted: ReadonlySet<string>): Promise<Timeline> {
    return new Timeline(
      repository,
      interrupted,
      await identifyStop(repository, await findStoppedOperation(repository)),
    );
  }

  /** Yields the entries that have not been forgotten, newest first. */
  entries() {
    return readEntries(this.repository).filter(({ state }) => state !== 'forgotten');
  }

  /** Whether an entry's change can be reversed from this working tree, even if it already has been. */
  isReversible(entry: Entry): boolean {
    if (!hadEffect(entry) || !entry.undoable) return false;
    return (
      !entry.isWorktreeLocal || (isInThisWorktree(this.repository, entry) && entry.duringStop === this.stop)
    );
  }

  /** Whether an entry can be undone now. Undoing one that is paused or was interrupted aborts it. */
  isUndoable(entry: Entry): boolean {
    if (!isOpen(entry)) return this.isReversible(entry) && !this.isUndone(entry);
    const hasStopped = entry.state === 'paused' || this.interrupted.has(entry.id);
    return hasStopped && entry.kind !== 'step' && isInThisWorktree(this.repository, entry);
  }

  #inThisWorktree() {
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

  /** The most recent change that has not been undone. It may be one that cannot be, such as a push. */
  get latest(): Entry | undefined {
    return this.#inThisWorktree().find(
      (entry) => isOpen(entry) || (entry.undoes.length === 0 && !this.isUndone(entry)),
    );
  }

  /** The most recent undo that has not been redone, unless something new has been done since. */
  get latestUndo(): Entry | undefined {
    const entry = this.#inThisWorktree().find(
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

/** Returns the newest `limit` entries, and those that Undo and Redo would act on. */
export async function readJournal(repository: Repository, limit = Infinity): Promise<Journal> {
  const timeline = await Timeline.of(repository, await refreshJournal(repository));
  const next = (entry: Entry | undefined) => (entry && timeline.isUndoable(entry) ? entry.id : null);
  return {
    entries: [...timeline.entries().take(limit)].map((entry) => timeline.describe(entry)),
    nextUndo: next(timeline.latest),
    nextRedo: next(timeline.latestUndo),
  };
}
