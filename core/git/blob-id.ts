import { createHash } from 'node:crypto';
import type { Repository } from './repository';

/** The id that Git would give these bytes. */
export function blobId({ emptyTree }: Repository, bytes: Buffer): string {
  const hash = createHash(emptyTree.length === 64 ? 'sha256' : 'sha1');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}
