import type { ConfiguredProgram } from '../schemas/git';
import type { Message } from '../schemas/message';
import type { ConfigEntry } from './formats/config-entry';

/** A working tree with its Git directories: the repository's own, or a submodule's. */
export type Checkout = Pick<Repository, 'root' | 'gitDir' | 'commonDir'>;

/** A working tree with all of its configuration: the repository's own, whose path is empty, or a submodule's. */
export interface ConfiguredCheckout extends Checkout {
  readonly path: string;
  /** A submodule that is not checked out. Its `root` is that of the repository, and its `path` its Git directory's. */
  readonly isUnpopulated?: true;
  readonly config: readonly ConfigEntry[];
}

/** Where Git runs. A bare folder is enough for `init`, `clone` and finding a repository. */
export interface GitFolder {
  readonly root: string;
  /** Programs that the repository's own configuration names and the user has not trusted. */
  readonly untrusted: readonly ConfiguredProgram[];
  /** As of the last look. A write finds its hooks by them, and a read switches those off. */
  readonly checkouts?: readonly ConfiguredCheckout[];
  /** The user's folder that holds a file for each hook that a person has seen. Without it, none has been. */
  readonly seenFolder?: string;
  /** What is wrong with Git, if it is missing or too old. It is then never started, and only `Reads` work. */
  readonly withoutGit?: Message;
  /** Git runs below the app's priority, where the many threads of a status would otherwise starve it. */
  readonly lowPriority?: true;
}

/** A working tree. Every path in it is real and absolute. */
export interface Repository extends GitFolder {
  /** Names this working tree in citations. */
  readonly id: string;
  readonly name: string;
  readonly gitDir: string;
  readonly commonDir: string;
  /** `gitmanager/` in the common Git directory, shared by every process and worktree. */
  readonly storeDir: string;
  readonly emptyTree: string;
}
