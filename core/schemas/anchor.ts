import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { withoutLineEnd } from './text';

function digest(text: string, digits: number): string {
  return bytesToHex(sha256(utf8ToBytes(text)).subarray(0, digits / 2));
}

/** The first line has a hash of its own, so that finding a range again costs one hash for each line. */
export function anchorStart(firstLine = ''): string {
  return digest(withoutLineEnd(firstLine), 4);
}

/** A short hash of some lines, whatever their line ends. The page works it out too, for a narrowed citation. */
export function anchorOf(cited: readonly string[]): string {
  return anchorStart(cited[0]) + digest(cited.map(withoutLineEnd).join('\n'), 8);
}
