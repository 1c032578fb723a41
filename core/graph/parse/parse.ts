import { createRequire } from 'node:module';
import { deflateSync } from 'node:zlib';
import { Language as Grammar, type Node, Parser } from 'web-tree-sitter';
import { decode } from '../../reader/decode';
import { sha256Of } from '../../reader/file-bytes';
import { findMisreadLines } from '../../reader/masking/masked-file';
import { maskSpans } from '../../reader/masking/masking';
import { FactBuilder } from '../fact-builder';
import type { Language } from '../language';
import { fileTypeOf } from './file-type';
import { type ParsedFile, skippedFile } from './parsed';
import { summarizeFacts, withoutLocals } from './summarize';

const maxParseMilliseconds = 20_000;
const minified = { fromLength: 3000, meanLineLength: 300 };
/**
 * The largest share of a file that may fail to parse. Grammars lag behind their languages, so a file with a
 * few errors is still used.
 */
const maxShareInError = 0.5;

let ready: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

async function loadParser(grammar: string): Promise<Parser> {
  ready ??= Parser.init();
  await ready;
  const file = `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`;
  return new Parser().setLanguage(await Grammar.load(createRequire(import.meta.url).resolve(file)));
}

function lengthInError(node: Node): number {
  if (node.isError) return node.endIndex - node.startIndex;
  return node.hasError ? node.children.reduce((sum, child) => sum + lengthInError(child), 0) : 0;
}

function isMinified(text: string): boolean {
  return text.length > minified.fromLength && text.length / text.split('\n').length > minified.meanLineLength;
}

function extract(parser: Parser, language: Language, text: string) {
  const deadline = performance.now() + maxParseMilliseconds;
  parser.reset();
  const tree = parser.parse(language.preprocess?.(text) ?? text, null, {
    progressCallback: () => performance.now() > deadline,
  });
  try {
    if (!tree || lengthInError(tree.rootNode) > text.length * maxShareInError) return undefined;
    const builder = new FactBuilder(text);
    language.extract(tree.rootNode, builder);
    return {
      facts: { ...builder.facts, uses: withoutLocals(builder.facts) },
      hasErrors: tree.rootNode.hasError,
      hasSecrets: builder.hasSecrets,
    };
  } catch (error) {
    // Generated code can nest deeper than the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  } finally {
    tree?.delete();
  }
}

async function parse(language: Language, grammar: string, bytes: Buffer): Promise<ParsedFile> {
  const sha256 = sha256Of(bytes);
  const decoded = decode(bytes);
  if (!decoded) return skippedFile('unparsable', sha256);
  const misread = decoded.unsure ? findMisreadLines(decoded.text, 'code', bytes) : [];
  const text = maskSpans(decoded.text, misread);
  if (isMinified(text)) return skippedFile('minified', sha256);
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  const { facts, hasErrors, hasSecrets } = extract(await parser, language, text) ?? {};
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
