import { randomBytes } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { ensureStoreFolder } from '../git/lock';
import { pastBriefLock } from '../git/locked-file';
import type { Repository } from '../git/repository';
import { hasCode } from '../schemas/refusal';

export type StoreFolder = 'plans' | 'journal' | 'content';

const version = 1;
const versionSchema = z.object({ version: z.literal(version) });

export const storeIdSchema = z.string().regex(/^[0-9a-f]{10}$/);

export function newStoreId(): string {
  return randomBytes(5).toString('hex');
}

/** The store can arrive in a stranger's archive, so a link in it is never followed. */
function plainFolder({ storeDir }: Repository, folder: StoreFolder): string | null {
  const path = join(storeDir, folder);
  const isPlain = (part: string) => lstatSync(part, { throwIfNoEntry: false })?.isDirectory();
  return isPlain(storeDir) && isPlain(path) ? path : null;
}

export function listStored(repository: Repository, folder: StoreFolder): string[] {
  const path = plainFolder(repository, folder);
  return path ? readdirSync(path) : [];
}

/** Finds files in one folder of the store. Gives `null` for anything but a plain file. */
export function storedFiles(repository: Repository, folder: StoreFolder) {
  const base = plainFolder(repository, folder);
  return (name: string) => {
    if (!base) return null;
    const path = join(base, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? { path, stats } : null;
  };
}

export function removeStored(repository: Repository, folder: StoreFolder, names: Iterable<string>): void {
  const base = plainFolder(repository, folder);
  if (base) for (const name of names) rmSync(join(base, name), { force: true, recursive: true });
}

/** The file is on the disk, whole, when this returns; until then its name holds what it held before. */
export async function writeStored(
  repository: Repository,
  folder: StoreFolder,
  name: string,
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  const base = ensureStoreFolder(repository, folder);
  const temporary = join(base, `${newStoreId()}.partial`);
  const file = await open(temporary, 'wx', 0o600);
  try {
    try {
      for await (const chunk of chunks) await file.writeFile(chunk);
      await file.sync();
    } finally {
      await file.close();
    }
    await pastBriefLock(() => rename(temporary, join(base, name)));
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Versioned JSON documents named `<id><suffix>`. One that is damaged, or from a newer release, reads as `null`. */
export function documents<T extends object>(folder: StoreFolder, suffix: string, schema: z.ZodType<T>) {
  function parse(file: { path: string } | null): T | null {
    try {
      const stored: unknown = file && JSON.parse(readFileSync(file.path, 'utf8'));
      return versionSchema.safeParse(stored).success ? (schema.safeParse(stored).data ?? null) : null;
    } catch (error) {
      if (error instanceof SyntaxError || hasCode(error, 'ENOENT')) return null;
      throw error;
    }
  }

  /** The window reads every document whenever a file changes, and few of them have. */
  let remembered = new Map<string, T | null>();

  function ids(repository: Repository): string[] {
    return listStored(repository, folder).flatMap((name) =>
      name.endsWith(suffix) ? (storeIdSchema.safeParse(name.slice(0, -suffix.length)).data ?? []) : [],
    );
  }

  return {
    ids,
    read(repository: Repository, id: string): T | null {
      return storeIdSchema.safeParse(id).success ? parse(storedFiles(repository, folder)(id + suffix)) : null;
    },
    readAll(repository: Repository): T[] {
      const find = storedFiles(repository, folder);
      const current = new Map<string, T | null>();
      for (const file of ids(repository).flatMap((id) => find(id + suffix) ?? [])) {
        const key = [file.path, file.stats.ino, file.stats.ctimeMs, file.stats.size].join();
        current.set(key, remembered.get(key) ?? parse(file));
      }
      remembered = current;
      return [...current.values()].filter((value) => value !== null);
    },
    write(repository: Repository, id: string, value: T): Promise<void> {
      const text = JSON.stringify({ version, ...value }, (_, part) =>
        part instanceof Map ? [...part] : part,
      );
      return writeStored(repository, folder, id + suffix, [Buffer.from(text)]);
    },
    remove(repository: Repository, id: string): void {
      removeStored(repository, folder, [id + suffix]);
    },
  };
}
