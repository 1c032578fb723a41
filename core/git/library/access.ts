import { lstat, readdir, readFile, readlink, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Errors } from 'isomorphic-git';
import type { Repository } from '../repository';

async function refuse(): Promise<never> {
  throw Object.assign(new Error('The repository is read-only.'), { code: 'EROFS' });
}

/** The only file system that isomorphic-git is given. Some of its reads would write the index. */
export const readOnlyFs = {
  promises: {
    readFile,
    readdir,
    readlink,
    stat,
    lstat,
    writeFile: refuse,
    mkdir: refuse,
    rmdir: refuse,
    unlink: refuse,
    symlink: refuse,
    chmod: refuse,
  },
};

/** The library holds whole packs in memory, so they are let go when nobody has asked for a while. */
const keptMs = 60_000;
let cache: Record<string, unknown> = {};
const forgetting = setTimeout(() => {
  cache = {};
}, keptMs).unref();

/** What every call of the library takes. */
export function at(gitdir: string) {
  forgetting.refresh();
  return { fs: readOnlyFs, gitdir, cache };
}

/** For what is costly to find and never changes. */
export function remembered<Value>(key: string, find: () => Promise<Value>): Promise<Value> {
  const own = cache;
  own[key] ??= find().catch((error) => {
    delete own[key];
    throw error;
  });
  return own[key] as Promise<Value>;
}

export async function readLines(path: string): Promise<string[]> {
  const isFile = (await stat(path).catch(() => null))?.isFile();
  return isFile ? (await readFile(path, 'utf8')).split(/\r?\n/).filter(Boolean) : [];
}

export function isNotFound(error: unknown): boolean {
  return error instanceof Errors.NotFoundError;
}

/** Reads an object from the repository, or from one that it borrows objects from. */
export async function fromObjects<Value>(
  { commonDir }: Repository,
  read: (place: ReturnType<typeof at>) => Promise<Value>,
): Promise<Value> {
  const folders = new Set([commonDir]);
  let missing: unknown;
  for (const folder of folders) {
    try {
      return await read(at(folder));
    } catch (error) {
      if (!isNotFound(error)) throw error;
      missing = error;
    }
    for (const objects of await readLines(join(folder, 'objects/info/alternates'))) {
      folders.add(dirname(resolve(folder, 'objects', objects)));
    }
  }
  throw missing;
}
