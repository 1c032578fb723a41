import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { withoutLineEnd } from './text';

function digest(text: string, digits: number): string {
  return bytesToHex(sha256(utf8ToBytes(text)).subarray(0, digits / 2));
}

/**
 * Hashes a range's first line. With this prefix, finding the range again costs one hash for each line of the
 * file.
 */
export function firstLineHash(firstLine = ''): string {
  return digest(withoutLineEnd(firstLine), 4);
}

/**
 * Returns a citation's anchor: a short hash of the cited lines that ignores line endings. The page also
 * computes it, for a narrowed citation.
 */
export function citationAnchorOf(cited: readonly string[]): string {
  return firstLineHash(cited[0]) + digest(cited.map(withoutLineEnd).join('\n'), 8);
}
