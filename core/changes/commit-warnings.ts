import { readObjectSizes } from '../git/commands/cat-file';
import { listChangedFiles } from '../git/commands/diff';
import { findCommit } from '../git/commands/rev-parse';
import { splitRecords } from '../git/formats/records';
import type { Repository } from '../git/repository';
import { readGit } from '../git/run';
import { type ChangedFile, submoduleMode } from '../schemas/git';
import { type Message, msg } from '../schemas/message';

/** About where GitHub and most other hosts refuse a push. */
const largeFileBytes = 100_000_000;

/** Lists the paths that `.gitmodules` names in a commit, or in the index if `revision` is empty. */
async function listDeclared(repository: Repository, revision: string, signal?: AbortSignal) {
  const args = [
    'config',
    `--blob=${revision}:.gitmodules`,
    '-z',
    '--get-regexp',
    String.raw`^submodule\..*\.path$`,
  ];
  const { stdout } = await readGit(repository, args, { signal, expect: [1, 128] });
  return new Set(splitRecords(stdout).map((record) => record.slice(record.indexOf('\n') + 1)));
}

async function warnAbout(
  repository: Repository,
  files: ChangedFile[],
  revision: string,
  signal?: AbortSignal,
) {
  const links = files.filter(
    ({ oldMode, newMode }) => newMode === submoduleMode && oldMode !== submoduleMode,
  );
  const blobs = files.flatMap(({ path, oldId, newId, newMode }) =>
    newId && newId !== oldId && newMode !== submoduleMode ? [{ path, id: newId }] : [],
  );
  const [declared, sizes] = await Promise.all([
    links.length > 0 ? listDeclared(repository, revision, signal) : new Set(),
    readObjectSizes(
      repository,
      blobs.map(({ id }) => id),
      signal,
    ),
  ]);
  const embedded = links
    .filter(({ path }) => !declared.has(path))
    .map(({ path }) => ({
      path,
      warning: msg`${path} is a repository of its own. Only a pointer to it is committed, so a clone gets none of its files. Add it as a submodule, or unstage it.`,
    }));
  const large = blobs.flatMap(({ path, id }) => {
    const size = sizes.get(id) ?? 0;
    const warning = msg`${path} is ${Math.round(size / 2 ** 20)} MB. It will stay in the history for good, and many hosts refuse a file that large. Ignore it, or track it with Git LFS.`;
    return size < largeFileBytes ? [] : [{ path, warning }];
  });
  return [...embedded, ...large];
}

/** Warns of what a commit adds that is rarely meant and is hard to remove: an embedded repository, or a huge file. */
export async function listCommitWarnings(
  repository: Repository,
  { from, to }: { from: string | null; to: string },
  signal?: AbortSignal,
): Promise<Message[]> {
  const files = await listChangedFiles(repository, { kind: 'commits', from, to }, { signal });
  return (await warnAbout(repository, files, to, signal)).map(({ warning }) => warning);
}

/** Gives the same warnings for what is staged, apart from files that a merge brings in. */
export async function listStagedWarnings(repository: Repository, signal?: AbortSignal): Promise<Message[]> {
  const files = await listChangedFiles(repository, { kind: 'staged' }, { signal });
  const found = await warnAbout(repository, files, '', signal);
  const merged = found.length > 0 && (await findCommit(repository, 'MERGE_HEAD', signal));
  if (!merged) return found.map(({ warning }) => warning);
  const args = ['diff-index', '--cached', '--name-only', '-z', merged];
  const { stdout } = await readGit(repository, args, { paths: found.map(({ path }) => path), signal });
  const own = new Set(splitRecords(stdout));
  return found.filter(({ path }) => own.has(path)).map(({ warning }) => warning);
}
