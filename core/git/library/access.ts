import { lstat, readdir, readFile, readlink, stat } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { Errors } from 'isomorphic-git';
import type { Repository } from '../repository';

async function refuse(): Promise<never> {
  throw Object.assign(new Error('The repository is read-only.'), { code: 'EROFS' });
}

/** The library turns every backslash into a slash. Outside Windows one may be in a name, so it travels as a NUL. */
const forLibrary = (path: string) => (sep === '/' ? path.replaceAll('\\', '\0') : path);

function withRealPath<Rest extends unknown[], Result>(
  read: (path: string, ...rest: Rest) => Promise<Result>,
) {
  return async (path: string, ...rest: Rest) => read(path.replaceAll('\0', '\\'), ...rest);
}

/** The only file system that isomorphic-git is given. Some of its reads would write the index. */
export const readOnlyFs = {
  promises: {
    readFile: withRealPath(readFile),
    readdir: withRealPath(readdir),
    readlink: withRealPath(readlink),
    stat: withRealPath(stat),
    lstat: withRealPath(lstat),
    writeFile: refuse,
    mkdir: refuse,
    rmdir: refuse,
    unlink: refuse,
    symlink: refuse,
    chmod: refuse,
  },
};

/** The library holds whole packs in memory, so its cache is dropped after this long without a read. */
const cacheLifeMs = 60_000;
let cache: Record<string, unknown> = {};
const expiry = setTimeout(() => {
  cache = {};
}, cacheLifeMs).unref();

/** The options that every call of the library takes. */
export function libraryOptions(gitdir: string) {
  expiry.refresh();
  return { fs: readOnlyFs, gitdir: forLibrary(gitdir), cache };
}

/** Caches a value that is costly to find and never changes, such as a parsed commit. */
export function cached<Value>(key: string, find: () => Promise<Value>): Promise<Value> {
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

/** Reads an object from the repository, or failing that from its alternates. */
export async function withAlternates<Value>(
  { commonDir }: Repository,
  read: (options: ReturnType<typeof libraryOptions>) => Promise<Value>,
): Promise<Value> {
  const folders = new Set([commonDir]);
  let missing: unknown;
  for (const folder of folders) {
    try {
      return await read(libraryOptions(folder));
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
