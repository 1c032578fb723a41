import { withoutLineEnd } from '../schemas/text';
import { keyedHash } from '../settings/keyed-hash';
import { maskSecrets } from './masking';
import { textKindOf } from './secret-rules/text-kind';

export function maskFile(path: string, text: string): string {
  return maskSecrets(text, textKindOf(path));
}

/** What stands for the SHA-256 of a file that holds a secret. With the rest of the file, that would confirm a guess. */
export function keyedSha256(path: string, sha256: string): string {
  return keyedHash('file', path, sha256);
}

/** The lines that a citation's anchor is made of. One that holds a secret counts by its keyed hash. */
export function anchorLines(path: string, raw: readonly string[], masked: readonly string[]) {
  return raw.map((line, index) =>
    withoutLineEnd(line) === withoutLineEnd(masked[index] ?? '')
      ? line
      : keyedHash('line', path, withoutLineEnd(line)),
  );
}
