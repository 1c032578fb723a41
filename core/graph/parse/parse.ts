import { createRequire } from 'node:module';
import { deflateSync } from 'node:zlib';
import { Language as Grammar, type Node, Parser } from 'web-tree-sitter';
import { decode } from '../../reader/decode';
import { sha256Of } from '../../reader/file-bytes';
import { findMisreadLines } from '../../reader/masking/masked-file';
import { maskSpans } from '../../reader/masking/masking';
import { FactBuilder } from '../fact-builder';
import type { Language } from '../language';
import { dialectOf } from './file-type';
import { type Parsed, skippedFile } from './parsed';
import { summarize, withoutLocals } from './summarize';

const maxParseMilliseconds = 20_000;
const minified = { fromLength: 3000, meanLineLength: 300 };
/** Grammars lag behind their languages, so a file with a few errors is still worth reading. */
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
  const tree = parser.parse(language.mask?.(text) ?? text, null, {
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

async function parse(language: Language, grammar: string, bytes: Buffer): Promise<Parsed> {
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
      ...summarize(facts, sha256),
      ...(hasErrors && { hasErrors }),
      ...((hasSecrets || misread.length > 0) && { hasSecrets: true }),
    },
    // A small Buffer is a view of a larger one, all of which would be kept, and copied between threads.
    packed: new Uint8Array(deflateSync(JSON.stringify(facts), { level: 1 })),
  };
}

export async function parseFile(path: string, bytes: Buffer): Promise<Parsed> {
  const dialect = dialectOf(path);
  return dialect ? parse(dialect.language, dialect.grammar, bytes) : skippedFile('unparsable');
}

export function parseLibrary(language: Language): Promise<Parsed> {
  return parse(language, Object.values(language.grammars)[0] ?? '', Buffer.from(language.library ?? ''));
}
