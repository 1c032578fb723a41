import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { msg } from '../schemas/message';
import { hasCode, Refusal } from '../schemas/refusal';

export interface StoredFormat<T extends object> {
  version: number;
  schema: z.ZodType<T>;
  initial: NoInfer<T>;
  /** `false` for a file that is written at every keystroke. It then outlives a kill, but maybe not a power cut. */
  fsync?: boolean;
  /** What replaces a damaged file, where starting afresh would loosen something. */
  afterDamage?(text: string, setAside: string): NoInfer<T>;
}

interface StoredFile<T> {
  read(): T;
  update(change: (current: T) => T): T;
}

const versionSchema = z.object({ version: z.int() });

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}

/** A small, versioned JSON file, written atomically. A damaged one is set aside, and a newer one is left alone. */
export function storedFile<T extends object>(path: string, format: StoredFormat<T>): StoredFile<T> {
  function write(value: T): T {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(path, `${JSON.stringify({ version: format.version, ...value }, null, 2)}\n`, {
      mode: 0o600,
      fsync: format.fsync ?? true,
    });
    return value;
  }

  function read(): T {
    let bytes: Buffer;
    try {
      bytes = readFileSync(path);
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return format.initial;
      throw new Refusal(
        'storage_failed',
        msg`${path} could not be read.`,
        msg`Check that it is a file that you may read, or move it away.`,
        String(error),
      );
    }
    const stored = parseJson(bytes.toString());
    if ((versionSchema.safeParse(stored).data?.version ?? 0) > format.version) {
      throw new Refusal(
        'invalid_settings',
        msg`${path} was written by a newer GitManager.`,
        msg`Update GitManager.`,
      );
    }
    const parsed = format.schema.safeParse(stored);
    if (parsed.success) return parsed.data;
    // Copied and not moved: another process that found no file would take the defaults.
    const setAside = `${path}.damaged-${Date.now()}`;
    writeFileSync(setAside, bytes, { mode: 0o600 });
    return write(format.afterDamage?.(bytes.toString(), setAside) ?? format.initial);
  }

  return { read, update: (change) => write(change(read())) };
}

/** For a file that can be done without: gives `undefined` where the user's folder is read-only, full or the like. */
export function unlessUnusable<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch (error) {
    if (error instanceof Refusal || (error instanceof Error && 'syscall' in error)) return undefined;
    throw error;
  }
}
