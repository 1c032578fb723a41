import type { ChangeKind, Status, StatusFile } from '../../schemas/git';
import { hidesUntracked, readCachedConfig } from '../config/cached';
import { streamRecords } from '../formats/records';
import { withLibraryFallback } from '../library-fallback';
import { withoutSlash } from '../read-results';
import type { BranchAndFiles } from '../reads';
import type { Repository } from '../repository';
import { type GitOptions, streamGit } from '../run';
import { withFreshIndex } from './index-copy';
import { findStoppedOperation } from './stopped-operation';

const kindsByLetter: Record<string, ChangeKind> = {
  A: 'added',
  M: 'modified',
  D: 'deleted',
  R: 'renamed',
  C: 'copied',
  T: 'typechange',
  U: 'conflicted',
};

/** How many space-separated fields come before the path, by record type. */
const fieldsBeforePath: Record<string, number> = { '1': 8, '2': 9, u: 10 };

export function changeKind(letter: string): ChangeKind | null {
  return kindsByLetter[letter] ?? null;
}

function parseHeader(status: BranchAndFiles, record: string): void {
  const [, name, value = '', second = ''] = record.split(' ');
  if (name === 'branch.oid' && value !== '(initial)') status.head = value;
  if (name === 'branch.head' && value !== '(detached)') status.branch = value;
  if (name === 'branch.upstream') status.upstream = value;
  if (name === 'branch.ab') [status.ahead, status.behind] = [Number(value), Math.abs(Number(second))];
}

function parseFile(record: string): StatusFile {
  if (record.startsWith('?'))
    return { path: withoutSlash(record.slice(2)), staged: null, unstaged: 'untracked' };
  const type = record.charAt(0);
  let pathStart = 0;
  for (let left = fieldsBeforePath[type] ?? 0; left > 0; left--)
    pathStart = record.indexOf(' ', pathStart) + 1;
  // A record begins `1 XY S`: its type, the staged and the unstaged change, and whether it is a submodule.
  const file: StatusFile = {
    path: record.slice(pathStart),
    staged: type === 'u' ? null : changeKind(record.charAt(2)),
    unstaged: type === 'u' ? 'conflicted' : changeKind(record.charAt(3)),
  };
  return record.charAt(5) === 'S' ? { ...file, submodule: true } : file;
}

async function runStatus(repository: Repository, options: GitOptions): Promise<BranchAndFiles> {
  const args = [
    'status',
    '--porcelain=v2',
    '--branch',
    '--ahead-behind',
    `--untracked-files=${(await showsUntracked(repository)) ? 'all' : 'no'}`,
    '-z',
  ];
  const status: BranchAndFiles = {
    branch: null,
    head: null,
    upstream: null,
    ahead: 0,
    behind: 0,
    files: [],
  };
  let awaitingOldPath: StatusFile | undefined;
  for await (const records of streamRecords(streamGit(repository, args, options))) {
    for (const record of records) {
      if (awaitingOldPath) {
        awaitingOldPath.oldPath = record;
        awaitingOldPath = undefined;
      } else if (record.startsWith('#')) {
        parseHeader(status, record);
      } else {
        status.files.push(parseFile(record));
        if (record.startsWith('2')) awaitingOldPath = status.files.at(-1);
      }
    }
  }
  return status;
}

const readBranchAndFiles = withLibraryFallback('readBranchAndFiles', (repository, signal) =>
  withFreshIndex(repository, (env) => runStatus(repository, { env, signal }), signal),
);

export async function readStatus(repository: Repository, signal?: AbortSignal): Promise<Status> {
  const operation = await findStoppedOperation(repository);
  const { files, ...branch } = await readBranchAndFiles(repository, signal);
  return { ...branch, operation, files };
}

/** Whether the status lists untracked files, which the user's configuration can switch off. */
export async function showsUntracked(repository: Repository): Promise<boolean> {
  return !hidesUntracked(await readCachedConfig(repository));
}
