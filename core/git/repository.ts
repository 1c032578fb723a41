import type { ConfiguredProgram } from '../schemas/git';
import type { Message } from '../schemas/message';

/** Where Git runs. A bare folder is enough for `init`, `clone` and finding a repository. */
export interface GitFolder {
  readonly root: string;
  /** Programs that the repository's own configuration names and the user has not trusted. */
  readonly untrusted: readonly ConfiguredProgram[];
  /** What is wrong with Git, if it is missing or too old. It is then never started, and only `Reads` work. */
  readonly withoutGit?: Message;
  /** Git runs below the app's priority, where the many threads of a status would otherwise starve it. */
  readonly givesWay?: true;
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
