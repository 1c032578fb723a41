import { createHash, type Hash } from 'node:crypto';
import type { Repository } from '../repository';

export function objectFormat({ emptyTree }: Repository): 'sha1' | 'sha256' {
  return emptyTree.length === 64 ? 'sha256' : 'sha1';
}

/** Starts the hash that gives an object's id, for content that comes in pieces. Feed it exactly `size` bytes. */
export function objectHash(repository: Repository, type: 'blob' | 'commit', size: number): Hash {
  return createHash(objectFormat(repository)).update(`${type} ${size}\0`);
}

/** The id that Git would give these bytes. */
export function blobId(repository: Repository, bytes: Buffer): string {
  return objectHash(repository, 'blob', bytes.length).update(bytes).digest('hex');
}

/** The id of all zeros, by which Git means that there is no object. */
export function nullId({ emptyTree }: Repository): string {
  return '0'.repeat(emptyTree.length);
}

/** Whether this is an object's whole id, and not a name or an abbreviation. */
export function isObjectId({ emptyTree }: Repository, text: string): boolean {
  return text.length === emptyTree.length && /^[0-9a-f]+$/.test(text);
}
