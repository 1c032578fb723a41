import { imageTypeOf } from '../schemas/image';
import { msg } from '../schemas/message';
import { mostResultCharacters, type ReadFileResult } from '../schemas/reading';
import { Refusal } from '../schemas/refusal';
import { maxCitedBytes } from './citations/citations';
import { maxImageBytes, pdfRefusal, pictureTypeOf } from './document';
import { sha256Of } from './file-bytes';
import { isPdf, readPdf } from './pdf';
import { maxSharedBytes, type Policy, refusalFor } from './policy/policy';
import { type LineRequest, openFile, readPage, type TextFile, textFileOf, toTextFile } from './read-text';

/** A file that `read_file` can return. A picture has `image` and no lines. */
type Readable = TextFile & Pick<ReadFileResult, 'image'>;

const filePage = { lines: 200, characters: 16_000 };

/** Reads a page whose JSON fits in `room`. Quotes and control characters take more there than in the file. */
export function readFilePage(
  policy: Policy,
  file: TextFile,
  range: LineRequest,
  room = mostResultCharacters,
) {
  for (let characters = Math.min(room, filePage.characters); ; characters = Math.floor(characters * 0.8)) {
    const page = readPage(policy, file, range, { ...filePage, characters });
    if (JSON.stringify(page).length <= room || characters < 200) return page;
  }
}

function sizeLimitFor(path: string) {
  if (/\.pdf$/i.test(path)) return { maxBytes: maxCitedBytes, tooLarge: msg`${path} is larger than 32 MB.` };
  if (!/png|jpeg|gif|webp/.test(imageTypeOf(path) ?? '')) return { maxBytes: maxSharedBytes };
  return { maxBytes: maxImageBytes, tooLarge: msg`${path} is larger than the 3.75 MB that models take.` };
}

/** Opens a text file, a PDF as its text, or a picture. */
export async function openReadable(
  policy: Policy,
  given: string,
  rev: string | undefined,
): Promise<Readable> {
  const { maxBytes, tooLarge } = sizeLimitFor(given);
  const { source, verdict } = await openFile(policy, given, rev, maxBytes);
  if (verdict.kind === 'too_large' && tooLarge) {
    throw new Refusal('too_large', tooLarge, msg`Save a smaller copy, and read that.`);
  }
  if (verdict.kind === 'text') {
    if (verdict.bytes.length > maxSharedBytes) throw refusalFor(given, 'too_large');
    return toTextFile(source, verdict);
  }
  if (verdict.kind !== 'binary') throw refusalFor(given, verdict.kind);

  const { bytes } = verdict;
  const file = { ...source, sha256: sha256Of(bytes), encoding: 'utf-8', unsure: false } as const;
  if (isPdf(bytes) || /\.pdf$/i.test(given)) {
    const read = isPdf(bytes) ? await readPdf(bytes, policy.signal) : ({ failure: 'damaged' } as const);
    if ('failure' in read) throw pdfRefusal(given, read.failure);
    return textFileOf(file, read.text);
  }
  const mediaType = pictureTypeOf(bytes);
  if (!mediaType) throw refusalFor(given, 'binary');
  return { ...textFileOf(file, ''), image: { mediaType, data: bytes.toString('base64') } };
}
