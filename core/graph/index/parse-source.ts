import { decode, loadEncoding } from '../../reader/decode';
import { sha256Of } from '../../reader/file-bytes';
import { maskSecrets } from '../../reader/masking/masking';
import type { Encoding } from '../../schemas/reading';
import { fileTypeOf } from '../parse/file-type';
import { parseFile } from '../parse/parse';
import type { NotedFile } from './graph-notes';
import { readNotes } from './read-notes';

/** Parses a file for the index, in its declared encoding if it has one, and adds the notes on its text. */
export async function parseSource(path: string, bytes: Buffer, declared?: Encoding): Promise<NotedFile> {
  const decoded = decode(bytes, await loadEncoding(declared));
  const encoding = declared && decoded?.unsure === false ? decoded.encoding : undefined;
  const { summary, packed } = await parseFile(path, decoded && encoding ? Buffer.from(decoded.text) : bytes);
  if (encoding) summary.sha256 = sha256Of(bytes);
  const text = decoded && summary.skipped !== 'minified' ? decoded.text : '';
  const masked = summary.hasSecrets || summary.skipped ? maskSecrets(text, 'code') : text;
  const notes = readNotes(
    masked,
    fileTypeOf(path)?.language.name ?? '',
    !summary.skipped && !summary.hasErrors,
  );
  if (encoding) notes.encoding = encoding;
  if (!decoded || decoded.unsure) notes.encodingUnsure = true;
  return { summary: { ...summary, notes }, packed };
}
