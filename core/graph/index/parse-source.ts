import { decode, loadEncoding } from '../../reader/decode';
import { sha256Of } from '../../reader/file-bytes';
import { maskSecrets } from '../../reader/masking/masking';
import type { Encoding } from '../../schemas/reading';
import { fileTypeOf } from '../parse/file-type';
import { parserFor } from '../parse/parse';
import { withoutComments } from './comments';
import type { NotedFile } from './graph-notes';
import { readNotes } from './read-notes';
import { hashWords } from './words';

/**
 * Returns a function that parses a file for the index, in its declared encoding if it has one, and adds the notes on
 * its text.
 */
export async function sourceParserFor(
  path: string,
  declared?: Encoding,
): Promise<(bytes: Buffer) => NotedFile> {
  const language = fileTypeOf(path)?.language;
  const [parse, loaded] = await Promise.all([parserFor(path), loadEncoding(declared)]);
  return (bytes) => {
    const decoded = decode(bytes, loaded);
    const encoding = declared && decoded?.unsure === false ? decoded.encoding : undefined;
    const { summary, packed } = parse(decoded && encoding ? Buffer.from(decoded.text) : bytes);
    if (encoding) summary.sha256 = sha256Of(bytes);
    const text = decoded && summary.skipped !== 'minified' ? decoded.text : '';
    const masked = summary.hasSecrets || summary.skipped ? maskSecrets(text, 'code') : text;
    const code = language ? withoutComments(text, language) : text;
    const maskedCode = masked === text || !language ? code : withoutComments(masked, language);
    // Elsewhere, a comment may hold a test or an annotation.
    const quoting = language?.skimming ? maskedCode : masked;
    const notes = readNotes(masked, quoting, language?.name ?? '', !summary.skipped && !summary.hasErrors);
    if (encoding) notes.encoding = encoding;
    if (!decoded || decoded.unsure) notes.encodingUnsure = true;
    const words = Buffer.from(hashWords(code).buffer).toString('base64');
    return { summary: { ...summary, notes, words }, packed };
  };
}

export async function parseSource(path: string, bytes: Buffer, declared?: Encoding): Promise<NotedFile> {
  return (await sourceParserFor(path, declared))(bytes);
}
