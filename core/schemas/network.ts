import type { WriteProgram } from './git';

export interface Remote {
  name: string;
  /** Without its password. */
  url: string;
  /** Its fetch rules write to local branches or tags, as a mirror's do. */
  overwritesLocalRefs: boolean;
  /** Fetching from all remotes leaves it out. */
  skipFetchAll: boolean;
  /** `fetch.all` is set, so the Fetch command includes it whichever remote the branch follows. */
  inEveryFetch: boolean;
}

/** Something that Git or ssh needs from the person before it can go on. */
export type Question =
  | { kind: 'login'; address: string; username: string }
  | { kind: 'passphrase'; key: string; wasWrong: boolean }
  | { kind: 'hostKey'; host: string; fingerprint: string; text: string }
  /** Whether Git may run these hooks and programs of the repository. */
  | { kind: 'hooks'; programs: readonly WriteProgram[] }
  /** In the program's own words. A `notice` needs no answer, and goes when the program is done with it. */
  | { kind: 'secret' | 'confirm' | 'notice'; text: string };

export interface Answer {
  username: string;
  secret: string;
  /** Keeps it in memory until the app quits. */
  remember: boolean;
}

export interface TransferProgress {
  phase: 'counting' | 'compressing' | 'receiving' | 'sending' | 'resolving' | 'checkingOut';
  percent: number;
  /** Such as `12.4 MiB | 3.1 MiB/s`. */
  amount: string | null;
}

export interface Submodule {
  path: string;
  /** The commit that the parent's index records. */
  recorded: string;
  /** `moved`: it is on another commit than the recorded one. */
  state: 'absent' | 'current' | 'moved';
  hasChanges: boolean;
}

/** A branch made in a submodule for commits that its update would have left on none. */
export interface RescueBranch {
  path: string;
  branch: string;
}

export interface PullRequestBranch {
  branch: string;
  /** The branch is the current one, and has yet to be fast-forwarded to this commit. */
  fastForwardTo: string | null;
}
