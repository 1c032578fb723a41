import type { ChangedFile, Commit, CommitDetails, Comparison, Ref, Status } from '../schemas/git';
import type { Blame, CommitFilter, FoundCommit } from '../schemas/history';
import type { ConfigEntry } from './formats/config-entry';
import type { Patch } from './formats/patch';
import type { GitFolder, Repository } from './repository';

type Signal = AbortSignal | undefined;
type Ids = readonly string[];

export type Changes = Omit<Status, 'operation'>;

export interface ListOptions {
  /** Only these files, and what is below these folders. */
  paths?: readonly string[] | undefined;
  signal?: Signal;
}

export interface ChangeOptions extends ListOptions {
  /** For a diff that is shown: follows `diff.renames` and the like. Otherwise renames are always sought. */
  asConfigured?: boolean;
}

export type EntryType = 'file' | 'directory' | 'symlink' | 'submodule';

/** A name in a commit's tree or in the index. */
export interface Entry {
  path: string;
  type: EntryType;
  id: string;
}

export interface BlameOptions {
  /** A resolved id. Without it, the working tree. */
  commit?: string | undefined;
  startLine?: number | undefined;
  endLine?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface LogEntry {
  commit: FoundCommit;
  message: string;
  /** The first file's name, or its two names if it was renamed. */
  names: string[];
}

export interface PatchOptions {
  context?: number;
  ignoreWhitespace?: boolean;
  signal?: AbortSignal | undefined;
}

export interface PatchLimits {
  /** Git calls a larger file binary, without reading it. */
  fileBytes: number;
  outputBytes: number;
  outputLines: number;
}

export type PatchedFile = Pick<ChangedFile, 'path' | 'oldPath' | 'status'>;

export interface LineCounts {
  additions: number;
  deletions: number;
  binary: boolean;
}

/** The names that one change deleted, or renamed away. */
export interface Deletions {
  comparison: Comparison;
  paths: string[];
  /** Whether it also added a file, as a rename does. */
  adds: boolean;
}

/**
 * Everything that status, history, diffs, reading and search ask of a repository. Git answers in the file
 * named after each command; where Git is missing or too old, `library/` does. Anything else needs Git.
 */
export interface Reads {
  listConfig(folder: GitFolder, signal?: Signal): Promise<ConfigEntry[]>;

  currentBranchRef(repository: Repository, signal?: Signal): Promise<string | null>;
  lookUpCommit(repository: Repository, rev: string, signal?: Signal): Promise<string | null>;
  listRefs(repository: Repository, signal?: Signal): Promise<Ref[]>;
  listRefTips(repository: Repository, signal?: Signal): Promise<string[]>;

  readCommit(repository: Repository, id: string, signal?: Signal): Promise<CommitDetails>;
  describeCommits(repository: Repository, ids: Ids, signal?: Signal): Promise<Commit[]>;
  listNewest(repository: Repository, tips: Ids, count: number, signal?: Signal): Promise<Commit[]>;
  openAncestry(repository: Repository, tips: Ids, signal?: Signal): Promise<AsyncIterable<Buffer>>;
  openLog(
    repository: Repository,
    tips: Ids,
    files: Pick<CommitFilter, 'path' | 'pathContains'>,
    signal?: Signal,
  ): Promise<AsyncIterable<LogEntry[]>>;
  findMergeBase(repository: Repository, one: string, other: string, signal?: Signal): Promise<string | null>;
  readBlame(repository: Repository, path: string, options?: BlameOptions): Promise<Blame>;

  listTree(
    repository: Repository,
    commit: string,
    options: ListOptions & { recursive?: boolean },
  ): Promise<Entry[]>;
  listIndex(repository: Repository, options: ListOptions): Promise<(Entry & { stage: number })[]>;
  listFiles(
    repository: Repository,
    which: 'tracked' | 'working' | 'ignored',
    options: ListOptions,
  ): Promise<string[]>;
  listIgnoredFolders(repository: Repository): Promise<string[]>;
  readObjectSizes(repository: Repository, ids: Ids, signal?: Signal): Promise<Map<string, number>>;
  readObjects(repository: Repository, ids: Ids, signal?: Signal): Promise<Map<string, Buffer>>;

  readChanges(repository: Repository, signal?: Signal): Promise<Changes>;
  listChangedFiles(
    repository: Repository,
    comparison: Comparison,
    options?: ChangeOptions,
  ): Promise<ChangedFile[]>;
  countChangedLines(
    repository: Repository,
    comparison: Comparison,
    options?: ListOptions,
  ): Promise<Map<string, LineCounts>>;
  readPatchWithin(
    repository: Repository,
    comparison: Comparison,
    file: PatchedFile,
    options: PatchOptions & Partial<PatchLimits>,
  ): Promise<Patch & { truncated: boolean }>;
  listDeletions(repository: Repository, tips: Ids, known: Ids): Promise<Deletions[]>;
  listStagedDeletions(repository: Repository, head: string, signal?: Signal): Promise<Deletions>;
}
