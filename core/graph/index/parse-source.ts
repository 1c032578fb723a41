import { decode } from '../../reader/decode';
import { maskSecrets } from '../../reader/masking/masking';
import { parseFile } from '../parse/parse';
import type { NotedFile } from './graph-notes';
import { readNotes } from './read-notes';

/** Parses a file for the index, and adds the notes on its text. */
export async function parseSource(path: string, bytes: Buffer): Promise<NotedFile> {
  const { summary, packed } = await parseFile(path, bytes);
  const decoded = decode(bytes);
  if (!decoded || summary.skipped === 'minified') return { summary, packed };
  const text = summary.hasSecrets || summary.skipped ? maskSecrets(decoded.text, 'code') : decoded.text;
  const notes = readNotes(text, !summary.skipped && !summary.hasErrors);
  if (decoded.unsure) notes.encodingUnsure = true;
  return { summary: { ...summary, notes }, packed };
}
