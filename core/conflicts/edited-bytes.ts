import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { splitLines } from '../git/formats/patch';
import type { Repository } from '../git/repository';
import { readDeclaredEncodings } from '../reader/declared-encoding';
import { decodeAs, detectEncoding, linesOf } from '../reader/decode';
import { msg } from '../schemas/message';
import type { Encoding } from '../schemas/reading';
import { Refusal } from '../schemas/refusal';
import { restoreLineEnds } from './line-ends';

const utf8Mark = Buffer.from('\uFEFF');

/** The encoding in which the conflict editor shows and saves a working file. */
export async function findEditorEncoding(repository: Repository, path: string, bytes: Buffer) {
  const declared = (await readDeclaredEncodings(repository, [path])).get(path);
  const usable = declared && iconv.encodingExists(declared) ? declared : undefined;
  return detectEncoding(bytes, usable)?.encoding ?? 'utf-8';
}

function wouldLoseBytes(line: number, encoding: Encoding): Refusal {
  return new Refusal(
    'invalid_argument',
    msg`Line ${line} has bytes that would be lost if it were saved as ${encoding}.`,
    msg`Take one side whole, edit the file in your editor, or declare its encoding in .gitattributes.`,
  );
}

/** Encodes a file's edited text. Each line that was not changed keeps its original bytes. */
export function editedBytes(original: Buffer, edited: string, encoding: Encoding): Buffer {
  const mark = original.subarray(0, utf8Mark.length).equals(utf8Mark) ? utf8Mark : Buffer.alloc(0);
  const body = original.subarray(mark.length);
  const known = Map.groupBy(splitLines(body), (bytes) => decodeAs(bytes, encoding));
  /** The characters that may stand for other bytes than they would be saved as, and the lines that differ only so. */
  const [lossy, ambiguous] = [new Set<string>(), new Set<string>()];
  for (const [line, versions] of known) {
    if (
      versions.every((bytes) => iconv.encode(line, encoding).equals(bytes)) ||
      (encoding === 'utf-8' && versions.every(isUtf8))
    )
      continue;
    if (new Set(versions.map((bytes) => bytes.toString('latin1'))).size > 1) ambiguous.add(line);
    for (const character of line.match(/\uFFFD/) ?? line.match(/\P{ASCII}/gu) ?? []) lossy.add(character);
  }

  const lines = linesOf(restoreLineEnds(decodeAs(body, encoding), edited));
  const places = Map.groupBy(lines.keys(), (index) => lines[index]);
  const encoded = lines.map((line, index) => {
    const versions = known.get(line) ?? known.get(line.replace(/^\uFEFF/, '')) ?? [];
    const [first] = versions;
    if (first && !ambiguous.has(line)) return first;
    const own = places.get(line) ?? [];
    const inOrder = own.length === versions.length && versions[own.indexOf(index)];
    if (inOrder) return inOrder;
    if (first || [...line].some((character) => lossy.has(character)))
      throw wouldLoseBytes(index + 1, encoding);
    const bytes = iconv.encode(line, encoding);
    if (decodeAs(bytes, encoding) === line) return bytes;
    throw new Refusal(
      'invalid_argument',
      msg`Line ${index + 1} has a character that this file's encoding, ${encoding}, cannot hold.`,
      msg`Replace that character, or convert the file to UTF-8 in your editor.`,
    );
  });
  return Buffer.concat([mark, ...encoded]);
}
