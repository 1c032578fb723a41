import { msg } from '../../schemas/message';
import { needsGit } from '../missing';
import { entryType } from '../read-results';
import type { Reads } from '../reads';
import type { Repository } from '../repository';
import { isNotFound } from './access';
import { readBlame } from './blame';
import { listChangedFiles, readChanges } from './changes';
import { briefly, commitReader, compareLines } from './commits';
import { listConfig } from './config';
import { deletionsIn, listDeletions, listNewest, openAncestry, openLog } from './history';
import { readIndex } from './index-file';
import { countChangedLines, readPatchWithin } from './patches';
import { currentBranchRef, listRefs, lookUpCommit } from './refs';
import { mapBlobs, versionsIn } from './trees';
import { findUntracked } from './untracked';

const withoutSlash = (path: string) => path.replace(/\/$/, '');

const reads: Reads = {
  currentBranchRef,
  lookUpCommit,
  listRefs,
  listNewest,
  openAncestry,
  openLog,
  readBlame,
  readChanges,
  listChangedFiles,
  countChangedLines,
  readPatchWithin,
  listDeletions,
  listConfig: (repository: Repository) => listConfig(repository),
  listRefTips: async (repository, signal) => (await listRefs(repository, signal)).map(({ commit }) => commit),
  async readCommit(repository, id, signal) {
    const { tree: _tree, time: _time, ...details } = await (await commitReader(repository, signal))(id);
    return details;
  },
  async describeCommits(repository, ids, signal) {
    return (await Promise.all(ids.map(await commitReader(repository, signal)))).map(briefly);
  },
  async findMergeBase(repository, one, other, signal) {
    return (await compareLines(await commitReader(repository, signal), one, other)).base;
  },
  async listTree(repository, commit, options) {
    const versions = await versionsIn(repository, commit, { recursive: false, ...options });
    return Array.from(versions, ([path, { mode, id }]) => ({ path, type: entryType(mode), id }));
  },
  async listIndex(repository, { paths }) {
    const entries = await readIndex(repository, paths);
    return entries.map(({ path, mode, id, flags }) => ({
      path,
      type: entryType(mode),
      id,
      stage: flags.stage,
    }));
  },
  async listFiles(repository, which, options) {
    if (which === 'ignored') return (await findUntracked(repository, options)).ignored.map(withoutSlash);
    const tracked = new Set((await readIndex(repository, options.paths)).map(({ path }) => path));
    const others = which === 'working' ? (await findUntracked(repository, options)).untracked : [];
    return [...others.map(withoutSlash), ...tracked];
  },
  async listIgnoredFolders(repository) {
    return (await findUntracked(repository, {})).ignored
      .filter((path) => path.endsWith('/'))
      .map(withoutSlash);
  },
  readObjectSizes: (repository, ids, signal) => mapBlobs(repository, ids, ({ length }) => length, signal),
  readObjects: (repository, ids, signal) => mapBlobs(repository, ids, (blob) => blob, signal),
  listStagedDeletions: (repository, _head, signal) => deletionsIn(repository, { kind: 'staged' }, signal),
};

/** The library's own words speak of its internals, and ask for a bug report. */
function explain(error: unknown): never {
  if (!(error instanceof Error && 'isIsomorphicGitError' in error)) throw error;
  if (isNotFound(error))
    throw needsGit(msg`This clone lacks an object that is needed, and only Git can fetch it.`);
  const cause = error.message.replace(/^.*this error message: /s, '');
  throw needsGit(msg`This repository cannot be read without Git: ${cause}`);
}

async function* explaining(stream: AsyncIterable<unknown>) {
  try {
    yield* stream;
  } catch (error) {
    explain(error);
  }
}

function explained(read: (...args: unknown[]) => Promise<unknown>) {
  return async (...args: unknown[]) => {
    const result = await read(...args).catch(explain);
    return Symbol.asyncIterator in Object(result) ? explaining(result as AsyncIterable<unknown>) : result;
  };
}

/** The reads, on isomorphic-git. They start no program and write nothing. */
export const libraryReads = Object.fromEntries(
  Object.entries(reads).map(([name, read]) => [name, explained(read)]),
) as Record<keyof Reads, unknown> as Reads;
