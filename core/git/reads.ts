import type { ChangedFile, Commit, CommitDetails, Comparison, Ref, Status } from '../schemas/git';
import type { Blame, CommitFilter, FoundCommit } from '../schemas/history';
import type { ConfigEntry } from './formats/config-entry';
import type { Patch } from './formats/patch';
import type { GitFolder, Repository } from './repository';

type Signal = AbortSignal | undefined;
type Ids = readonly string[];

/** The status, without the operation that is in progress. */
export type BranchAndFiles = Omit<Status, 'operation'>;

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

/** A file, folder, link or submodule in a commit's tree or in the index. */
export interface Entry {
  path: string;
  type: EntryType;
  id: string;
}

/** A path that conflicts has an entry at each of the stages 1 to 3 that it exists in. Any other has one at stage 0. */
type StagedEntry = Entry & { stage: number };

interface BlameOptions {
  /** A resolved id. Without it, the working tree. */
  commit?: string | undefined;
  startLine?: number | undefined;
  endLine?: number | undefined;
  signal?: AbortSignal | undefined;
}

/** A commit as a search of history reads it, with its whole message. */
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

/** Where to stop reading a patch. */
interface PatchLimits {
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

/** The paths that one commit, or the index, deleted or renamed. */
export interface Deletions {
  comparison: Comparison;
  paths: string[];
  /** Whether it also added a file, as a rename does. */
  adds: boolean;
}

/**
 * The reads behind status, history, diffs, reading and search. `commands/` implements them by running Git,
 * and `library/` on isomorphic-git, for where Git is missing or too old. Anything that is not here or in
 * `Streams` needs Git.
 */
export interface Reads {
  listConfig(folder: GitFolder, signal?: Signal): Promise<ConfigEntry[]>;

  currentBranchRef(repository: Repository, signal?: Signal): Promise<string | null>;
  lookUpCommit(repository: Repository, rev: string, signal?: Signal): Promise<string | null>;
  listRefs(repository: Repository, signal?: Signal): Promise<Ref[]>;
  listRefTips(repository: Repository, signal?: Signal): Promise<string[]>;

  readCommit(repository: Repository, id: string, signal?: Signal): Promise<CommitDetails>;
  describeCommits(repository: Repository, ids: Ids, signal?: Signal): Promise<Commit[]>;
  listNewestCommits(repository: Repository, tips: Ids, count: number, signal?: Signal): Promise<Commit[]>;
  findMergeBase(repository: Repository, one: string, other: string, signal?: Signal): Promise<string | null>;
  readBlame(repository: Repository, path: string, options?: BlameOptions): Promise<Blame>;

  listTree(
    repository: Repository,
    commit: string,
    options: ListOptions & { recursive?: boolean },
  ): Promise<Entry[]>;
  listIndex(repository: Repository, options: ListOptions): Promise<StagedEntry[]>;
  listFiles(
    repository: Repository,
    which: 'tracked' | 'working' | 'ignored',
    options: ListOptions,
  ): Promise<string[]>;
  listIgnoredFolders(repository: Repository): Promise<string[]>;
  readObjectSizes(repository: Repository, ids: Ids, signal?: Signal): Promise<Map<string, number>>;
  readObjects(repository: Repository, ids: Ids, signal?: Signal): Promise<Map<string, Buffer>>;

  readBranchAndFiles(repository: Repository, signal?: Signal): Promise<BranchAndFiles>;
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

/** The reads whose results come in batches, as they are found. Leaving the loop early ends the read. */
export interface Streams {
  /** The output of `git rev-list --parents`, children first. */
  streamParents(repository: Repository, tips: Ids, signal?: Signal): AsyncGenerator<Buffer>;
  streamLog(
    repository: Repository,
    tips: Ids,
    files: Pick<CommitFilter, 'path' | 'pathContains'>,
    signal?: Signal,
  ): AsyncGenerator<LogEntry[]>;
  streamTree(repository: Repository, commit: string, signal?: Signal): AsyncGenerator<Entry[]>;
  streamIndex(repository: Repository, signal?: Signal): AsyncGenerator<StagedEntry[]>;
  streamWorkingFiles(repository: Repository, signal?: Signal): AsyncGenerator<string[]>;
}
