import iconv from 'iconv-lite';
import { splitLines } from '../git/formats/patch';
import { decodeAs, detectEncoding, linesOf } from '../reader/decode';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { restoreLineEnds } from './line-ends';

const utf8Mark = Buffer.from('\uFEFF');

/** A file's bytes after its text was edited. Each line that was left alone keeps the bytes that it had. */
export function editedBytes(original: Buffer, edited: string): Buffer {
  const encoding = detectEncoding(original)?.encoding ?? 'utf-8';
  const mark = original.subarray(0, utf8Mark.length).equals(utf8Mark) ? utf8Mark : Buffer.alloc(0);
  const body = original.subarray(mark.length);
  const known = new Map(splitLines(body).map((bytes) => [decodeAs(bytes, encoding), bytes]));

  const lines = linesOf(restoreLineEnds(decodeAs(body, encoding), edited)).map((line, index) => {
    const kept = known.get(line) ?? known.get(line.replace(/^\uFEFF/, ''));
    if (kept) return kept;
    const bytes = iconv.encode(line, encoding);
    if (decodeAs(bytes, encoding) === line) return bytes;
    throw new Refusal(
      'invalid_argument',
      msg`Line ${index + 1} has a character that this file's encoding, ${encoding}, cannot hold.`,
      msg`Replace that character, or convert the file to UTF-8 in your editor.`,
    );
  });
  return Buffer.concat([mark, ...lines]);
}
