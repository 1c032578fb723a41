import { createHash, type Hash } from 'node:crypto';
import type { Repository } from '../repository';

export function objectFormat({ emptyTree }: Repository): 'sha1' | 'sha256' {
  return emptyTree.length === 64 ? 'sha256' : 'sha1';
}

/** For content that comes in pieces: feed it exactly `size` bytes. */
export function objectHash(repository: Repository, type: 'blob' | 'commit', size: number): Hash {
  return createHash(objectFormat(repository)).update(`${type} ${size}\0`);
}

/** The id that Git would give these bytes. */
export function blobId(repository: Repository, bytes: Buffer): string {
  return objectHash(repository, 'blob', bytes.length).update(bytes).digest('hex');
}
