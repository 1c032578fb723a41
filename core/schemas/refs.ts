export interface Stash {
  id: string;
  /** Such as `stash@{0}`. It shifts as stashes come and go, so actions name a stash by its id. */
  name: string;
  message: string;
  branch: string | null;
  date: string;
}

export interface Worktree {
  path: string;
  head: string | null;
  branch: string | null;
  isMain: boolean;
  isCurrent: boolean;
  locked: boolean;
  missing: boolean;
}

export interface ReflogEntry {
  id: string;
  /** What moved the ref, in Git's words: `rebase (finish): returning to refs/heads/main`. */
  action: string;
  subject: string;
  date: string;
}
