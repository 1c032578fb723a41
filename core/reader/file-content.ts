import type { Repository } from '../git/repository';
import type { FileContent } from '../schemas/history';
import { imageTypeOf } from '../schemas/image';
import { DeclaredEncodings } from './declared-encoding';
import { decode } from './decode';
import { type FileSource, readFileBytes } from './file-bytes';

const shownAtOnceBytes = 5 * 1024 ** 2;
const shownOnRequestBytes = 64 * 1024 ** 2;

/** A file as the person's own viewer shows it. No sharing or secret policy applies. */
export async function readFileContent(
  repository: Repository,
  { evenIfLarge, ...source }: FileSource & { evenIfLarge: boolean },
  signal?: AbortSignal,
): Promise<FileContent> {
  const maxBytes = evenIfLarge ? shownOnRequestBytes : shownAtOnceBytes;
  const file = await readFileBytes(repository, source, { maxBytes, signal });
  if (file.kind === 'too_large') return { ...file, canShow: file.size <= shownOnRequestBytes };
  if (file.kind !== 'bytes') return file;
  const { bytes } = file;
  const decoded = decode(bytes, await new DeclaredEncodings(repository, signal).find(source, file));
  if (decoded) return { kind: 'text', ...decoded };
  return imageTypeOf(source.path) ? { kind: 'image', bytes } : { kind: 'binary', size: bytes.length };
}
