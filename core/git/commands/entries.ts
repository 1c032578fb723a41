import { splitRecords, streamRecords } from '../formats/records';
import { streamWithLibraryFallback, withLibraryFallback } from '../library-fallback';
import { entryType } from '../read-results';
import type { Entry } from '../reads';
import { readGit, streamGit } from '../run';

const indexArgs = ['ls-files', '-z', '--stage'];
const treeArgs = (commit: string, recursive: boolean) => [
  'ls-tree',
  '-z',
  ...(recursive ? ['-r'] : []),
  commit,
];

function parseRecord(record: string) {
  const tab = record.indexOf('\t');
  const fields = record.slice(0, tab).split(' ');
  return { path: record.slice(tab + 1), type: entryType(fields[0] ?? ''), fields };
}

function parseTreeEntry(record: string): Entry {
  const { path, type, fields } = parseRecord(record);
  return { path, type, id: fields[2] ?? '' };
}

function parseIndexEntry(record: string) {
  const { path, type, fields } = parseRecord(record);
  return { path, type, id: fields[1] ?? '', stage: Number(fields[2]) };
}

/** The entries at these paths in a commit; with `recursive`, every file below them. */
export const listTree = withLibraryFallback(
  'listTree',
  async (repository, commit, { recursive = false, ...options }) =>
    splitRecords((await readGit(repository, treeArgs(commit, recursive), options)).stdout).map(
      parseTreeEntry,
    ),
);

/** The index's entries at or below these paths. A conflicted file has one for each side. */
export const listIndex = withLibraryFallback('listIndex', async (repository, options) =>
  splitRecords((await readGit(repository, indexArgs, options)).stdout).map(parseIndexEntry),
);

/** Every file of a commit, in batches. */
export const streamTree = streamWithLibraryFallback(
  'streamTree',
  async function* (repository, commit, signal) {
    for await (const records of streamRecords(streamGit(repository, treeArgs(commit, true), { signal })))
      yield records.map(parseTreeEntry);
  },
);

/** Every entry of the index, in batches. */
export const streamIndex = streamWithLibraryFallback('streamIndex', async function* (repository, signal) {
  for await (const records of streamRecords(streamGit(repository, indexArgs, { signal })))
    yield records.map(parseIndexEntry);
});
