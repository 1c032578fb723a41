import { msg } from '../../schemas/message';
import { needsGit } from '../missing';
import { entryType, withoutSlash } from '../read-results';
import type { Reads, Streams } from '../reads';
import type { Repository } from '../repository';
import { isNotFound } from './access';
import { readBlame } from './blame';
import { listChangedFiles, readBranchAndFiles } from './changes';
import { compareHistories, createCommitReader, toCommitSummary } from './commits';
import { listConfig } from './config';
import { listDeletions, listDeletionsIn, listNewestCommits, streamLog, streamParents } from './history';
import { readIndex } from './index-file';
import { countChangedLines, readPatchWithin } from './patches';
import { currentBranchRef, listRefs, lookUpCommit } from './refs';
import { listVersions, mapBlobs } from './trees';
import { findUntracked } from './untracked';

const reads: Reads = {
  currentBranchRef,
  lookUpCommit,
  listRefs,
  listNewestCommits,
  readBlame,
  readBranchAndFiles,
  listChangedFiles,
  countChangedLines,
  readPatchWithin,
  listDeletions,
  listConfig: (repository: Repository) => listConfig(repository),
  listRefTips: async (repository, signal) => (await listRefs(repository, signal)).map(({ commit }) => commit),
  async readCommit(repository, id, signal) {
    const { tree: _tree, time: _time, ...details } = await (await createCommitReader(repository, signal))(id);
    return details;
  },
  async describeCommits(repository, ids, signal) {
    return (await Promise.all(ids.map(await createCommitReader(repository, signal)))).map(toCommitSummary);
  },
  async findMergeBase(repository, one, other, signal) {
    return (await compareHistories(await createCommitReader(repository, signal), one, other)).base;
  },
  async listTree(repository, commit, options) {
    const versions = await listVersions(repository, commit, { recursive: false, ...options });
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
  listStagedDeletions: (repository, _head, signal) => listDeletionsIn(repository, { kind: 'staged' }, signal),
};

const streams: Streams = {
  streamParents,
  streamLog,
  async *streamTree(repository, commit, signal) {
    yield reads.listTree(repository, commit, { recursive: true, signal });
  },
  async *streamIndex(repository, signal) {
    yield reads.listIndex(repository, { signal });
  },
  async *streamWorkingFiles(repository, signal) {
    yield reads.listFiles(repository, 'working', { signal });
  },
};

/** Throws a refusal in place of the library's own error, which describes its internals and asks for a bug report. */
function throwAsRefusal(error: unknown): never {
  if (!(error instanceof Error && 'isIsomorphicGitError' in error)) throw error;
  if (isNotFound(error))
    throw needsGit(msg`This clone lacks an object that is needed, and only Git can fetch it.`);
  const cause = error.message.replace(/^.*this error message: /s, '');
  throw needsGit(msg`This repository cannot be read without Git: ${cause}`);
}

/** The reads, on isomorphic-git. They start no program and write nothing. */
export const libraryReads = Object.fromEntries(
  Object.entries(reads).map(([name, read]) => [
    name,
    (...args: unknown[]) => read(...args).catch(throwAsRefusal),
  ]),
) as Record<keyof Reads, unknown> as Reads;

export const libraryStreams = Object.fromEntries(
  Object.entries(streams).map(([name, stream]) => [
    name,
    async function* (...args: unknown[]) {
      try {
        yield* stream(...args);
      } catch (error) {
        throwAsRefusal(error);
      }
    },
  ]),
) as Record<keyof Streams, unknown> as Streams;
