import { createHmac, randomBytes } from 'node:crypto';
import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homeFolder } from './home';

const keyBytes = 32;
const keys = new Map<string, Buffer>();

function readKey(path: string): Buffer | undefined {
  try {
    const key = readFileSync(path);
    return key.length === keyBytes ? key : undefined;
  } catch {
    return undefined;
  }
}

/** If several processes create the key at once, the first one's is kept, and none reads a half-written file. */
function createKey(path: string): Buffer {
  const key = randomBytes(keyBytes);
  const draft = `${path}.${randomBytes(6).toString('hex')}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, key, { mode: 0o600 });
  } catch {
    // Reading must work where the folder is read-only. The key then lasts as long as the process.
    return key;
  }
  try {
    linkSync(draft, path);
  } catch {
    // Another process was first, the file is damaged, or this disk has no hard links.
    if (!readKey(path)) writeFileSync(path, key, { mode: 0o600 });
  } finally {
    rmSync(draft);
  }
  return readKey(path) ?? key;
}

/**
 * A hash that needs this user's random key. Tools return it in place of a plain hash of anything secret, since a
 * plain hash would let anyone test guesses.
 */
export function keyedHash(...parts: string[]): string {
  const path = join(homeFolder(), 'hash.key');
  const key = keys.get(path) ?? readKey(path) ?? createKey(path);
  keys.set(path, key);
  return createHmac('sha256', key).update(parts.join('\0')).digest('hex');
}

/** It is longer than the internal id, which is how the two are told apart. */
export const sharedHunkIdLength = 16;

/**
 * The id by which tools name a hunk. The internal id is computed from blob ids, so it could confirm a guess at a
 * secret.
 */
export function sharedHunkId(id: string): string {
  return keyedHash('hunk', id).slice(0, sharedHunkIdLength);
}
