import { readdir, realpath } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { listTree } from '../git/commands/entries';
import { listWorkingFiles } from '../git/commands/working-files';
import type { Entry, EntryType } from '../git/reads';
import { msg } from '../schemas/message';
import { hasCode, Refusal } from '../schemas/refusal';
import { isSameName } from './paths';
import { followPath } from './policy/links';
import type { Policy } from './policy/policy';

export type Listed = Pick<Entry, 'path' | 'type'>;

export function byPath(one: { path: string }, other: { path: string }): number {
  return one.path < other.path ? -1 : one.path > other.path ? 1 : 0;
}

export function noSuchFolder(directory: string): Refusal {
  return new Refusal(
    'not_found',
    msg`There are no files to show in ${directory}.`,
    msg`See what exists with list_files. Ignored files and submodules are left out.`,
  );
}

async function readFolder(location: string) {
  const [real, found] = await Promise.all([realpath(location), readdir(location, { withFileTypes: true })]);
  return isSameName(real, location) ? found : [];
}

/**
 * Checks Git's list against the disk, since it includes deleted files and those outside a sparse checkout, and has
 * no types.
 */
async function keepOnDisk({ repository }: Policy, paths: readonly string[]): Promise<Listed[]> {
  const folders = Map.groupBy(paths, posix.dirname);
  const listings = [...folders].map(async ([folder, files]) => {
    const found = await readFolder(join(repository.root, folder)).catch((error) =>
      hasCode(error, 'EACCES', 'EPERM') ? undefined : [],
    );
    // A folder that may not be read is not empty, so Git's list of it stands.
    if (!found) return files.map((path): Listed => ({ path, type: 'file' }));
    const byName = new Map(found.map((entry) => [entry.name.normalize(), entry]));
    return files.flatMap((path): Listed[] => {
      const entry = byName.get(posix.basename(path).normalize());
      if (!entry) return [];
      return [
        { path, type: entry.isSymbolicLink() ? 'symlink' : entry.isDirectory() ? 'submodule' : 'file' },
      ];
    });
  });
  return (await Promise.all(listings)).flat();
}

async function isRefusedLink(policy: Policy, link: string, rev: string | undefined): Promise<boolean> {
  try {
    await followPath(policy, link, rev);
    return false;
  } catch (error) {
    if (hasCode(error, 'path_refused', 'not_found')) return true;
    throw error;
  }
}

/** Lists the wanted files below a folder in path order, including withheld ones. Links are not followed. */
export async function listMatching(
  policy: Policy,
  directory: string,
  rev: string | undefined,
  isWanted: (path: string) => boolean,
): Promise<Listed[]> {
  const { repository, signal } = policy;
  const paths = directory ? [directory] : [];
  const listed = rev
    ? (await listTree(repository, rev, { paths, signal, recursive: true })).filter(({ path }) =>
        isWanted(path),
      )
    : await keepOnDisk(policy, (await listWorkingFiles(repository, { paths, signal })).filter(isWanted));
  const isIgnored = await policy.ignoredAt(rev);
  return listed.filter(({ path }) => !isIgnored(path)).sort(byPath);
}

/** Every file below a folder whose name a tool may see. */
export function listFiles(policy: Policy, directory: string, rev: string | undefined): Promise<Listed[]> {
  return listMatching(policy, directory, rev, (path) => !policy.withholds(path));
}

/** Leaves out the links that lead outside the repository or to a withheld file. */
export async function* withoutRefusedLinks(
  policy: Policy,
  files: readonly Listed[],
  rev: string | undefined,
) {
  for (const file of files) {
    if (file.type !== 'symlink' || !(await isRefusedLink(policy, file.path, rev))) yield file;
  }
}

function depthOf(directory: string): number {
  return directory ? directory.split('/').length : 0;
}

/** As `listFiles` on disk. A path of more than `length` names only shows that its folder exists, so few are kept. */
async function listShallowFiles(policy: Policy, directory: string, length: number): Promise<Listed[]> {
  const { repository, signal } = policy;
  const listed = await listWorkingFiles(repository, { paths: directory ? [directory] : [], signal });
  const isIgnored = await policy.ignoredAt(undefined);
  const isShown = (path: string) => !policy.withholds(path) && !isIgnored(path);
  const byFolder = Map.groupBy(listed, (path) => {
    const names = path.split('/', length + 1);
    return names.length > length ? names.slice(0, length).join('/') : '';
  });
  const found = [...byFolder].map(async ([folder, paths]) => {
    const first = folder ? paths.find(isShown) : undefined;
    const witness = first ? await keepOnDisk(policy, [first]) : [];
    return witness.length > 0 ? witness : keepOnDisk(policy, paths.filter(isShown));
  });
  return (await Promise.all(found)).flat().sort(byPath);
}

/** The files and folders that a tool may see, down to a depth below `directory`, in path order. */
export async function listToDepth(
  policy: Policy,
  directory: string,
  rev: string | undefined,
  depth: number,
): Promise<Listed[]> {
  const files = await (rev
    ? listFiles(policy, directory, rev)
    : listShallowFiles(policy, directory, depthOf(directory) + depth));
  return toDepth(files, directory, depth);
}

/** The files and folders down to a depth below `directory`, in path order. */
export function toDepth(files: readonly Listed[], directory: string, depth: number): Listed[] {
  const above = depthOf(directory);
  const types = new Map<string, EntryType>();
  for (const { path, type } of files) {
    const names = path.split('/');
    if (names.length <= above + depth) types.set(path, type);
    for (let length = above + 1; length < names.length && length <= above + depth; length++) {
      types.set(names.slice(0, length).join('/'), 'directory');
    }
  }
  return Array.from(types, ([path, type]) => ({ path, type })).sort(byPath);
}
