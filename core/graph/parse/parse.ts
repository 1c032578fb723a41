import { deflateSync } from 'node:zlib';
import type { Node } from 'web-tree-sitter';
import { decode } from '../../reader/decode';
import { sha256Of } from '../../reader/file-bytes';
import { findMisreadLines } from '../../reader/masking/masked-file';
import { maskSpans } from '../../reader/masking/masking';
import { FactBuilder } from '../fact-builder';
import type { Language } from '../language';
import { fileTypeOf } from './file-type';
import { type ParsedFile, skippedFile } from './parsed';
import { summarizeFacts, withoutLocals } from './summarize';
import { readSyntaxTree } from './syntax-tree';

const minified = { fromLength: 3000, meanLineLength: 300 };
/**
 * The largest share of a file that may fail to parse. Grammars lag behind their languages, so a file with a
 * few errors is still used.
 */
const maxShareInError = 0.5;

function lengthInError(node: Node): number {
  if (node.isError) return node.endIndex - node.startIndex;
  return node.hasError ? node.children.reduce((sum, child) => sum + lengthInError(child), 0) : 0;
}

function isMinified(text: string): boolean {
  return text.length > minified.fromLength && text.length / text.split('\n').length > minified.meanLineLength;
}

function extract(root: Node, language: Language, text: string) {
  if (lengthInError(root) > text.length * maxShareInError) return undefined;
  const builder = new FactBuilder(text);
  language.extract(root, builder);
  return {
    facts: { ...builder.facts, uses: withoutLocals(builder.facts) },
    hasErrors: root.hasError,
    hasSecrets: builder.hasSecrets,
  };
}

async function parse(language: Language, grammar: string, bytes: Buffer): Promise<ParsedFile> {
  const sha256 = sha256Of(bytes);
  const decoded = decode(bytes);
  if (!decoded) return skippedFile('unparsable', sha256);
  const misread = decoded.unsure ? findMisreadLines(decoded.text, 'code', bytes) : [];
  const text = maskSpans(decoded.text, misread);
  if (isMinified(text)) return skippedFile('minified', sha256);
  const { facts, hasErrors, hasSecrets } =
    (await readSyntaxTree({ language, grammar }, text, (root) => extract(root, language, text))) ?? {};
  if (!facts) return skippedFile('unparsable', sha256);
  return {
    summary: {
      ...summarizeFacts(facts, sha256),
      ...(hasErrors && { hasErrors }),
      ...((hasSecrets || misread.length > 0) && { hasSecrets: true }),
    },
    // The bytes are copied because a small Buffer is a view of a shared pool, all of which would be retained
    // and sent between threads.
    packed: new Uint8Array(deflateSync(JSON.stringify(facts), { level: 1 })),
  };
}

export async function parseFile(path: string, bytes: Buffer): Promise<ParsedFile> {
  const fileType = fileTypeOf(path);
  return fileType ? parse(fileType.language, fileType.grammar, bytes) : skippedFile('unparsable');
}

export function parseStubs(language: Language): Promise<ParsedFile> {
  return parse(language, Object.values(language.grammars)[0] ?? '', Buffer.from(language.stubs ?? ''));
}
