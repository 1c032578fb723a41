import { Language as Grammar, type Node, Parser } from 'web-tree-sitter';
import type { FileType } from './file-type';
import { grammarPath } from './grammars';

const maxParseMilliseconds = 20_000;

let ready: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

async function loadParser(grammar: string): Promise<Parser> {
  ready ??= Parser.init();
  await ready;
  return new Parser().setLanguage(await Grammar.load(grammarPath(grammar)));
}

/** Returns a function like `readSyntaxTree`, for text that has been preprocessed already. */
export async function treeReaderFor(fileType: FileType) {
  const [grammar = ''] = fileType.grammar.split(' ');
  const loading = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, loading);
  const parser = await loading;
  return <Result>(code: string, read: (root: Node) => Result): Result | undefined => {
    const deadline = performance.now() + maxParseMilliseconds;
    parser.reset();
    const tree = parser.parse(code, null, { progressCallback: () => performance.now() > deadline });
    try {
      return tree ? read(tree.rootNode) : undefined;
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    } finally {
      tree?.delete();
    }
  };
}

/**
 * Parses a file's text and gives the root of its syntax tree to `read`. The tree is freed afterwards, so the result
 * must hold no node. Returns `undefined` if parsing takes too long, or the code nests deeper than the stack.
 */
export async function readSyntaxTree<Result>(
  fileType: FileType,
  text: string,
  read: (root: Node) => Result,
): Promise<Result | undefined> {
  return (await treeReaderFor(fileType))(fileType.language.preprocess?.(text) ?? text, read);
}
