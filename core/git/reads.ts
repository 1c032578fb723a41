import type { ChangedFile, Commit, CommitDetails, Comparison, Ref, Status } from '../schemas/git';
import type { Blame, CommitFilter } from '../schemas/history';
import type { BlameOptions } from './blame';
import type { ConfigEntry } from './config';
import type { Deletions } from './deletions';
import type { LineCounts, PatchedFile, PatchLimits, PatchOptions } from './diff';
import type { Entry } from './entries';
import type { LogEntry } from './log-search';
import type { Patch } from './patch';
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
  mergeBase(repository: Repository, one: string, other: string, signal?: Signal): Promise<string | null>;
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
  objectSizes(repository: Repository, ids: Ids, signal?: Signal): Promise<Map<string, number>>;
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

type AnyRead = (folder: GitFolder, ...rest: unknown[]) => Promise<unknown>;

/** Makes one of the reads from Git's way of answering it. The library is loaded only where it is needed. */
export function eitherWay<Name extends keyof Reads>(name: Name, withGit: Reads[Name]): Reads[Name] {
  const read: AnyRead = async (folder, ...rest) => {
    const answer = folder.withoutGit ? (await import('./library/reads')).libraryReads[name] : withGit;
    return (answer as AnyRead)(folder, ...rest);
  };
  return read as Reads[Name];
}
