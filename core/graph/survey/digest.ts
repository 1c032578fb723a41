import { crc32 } from 'node:zlib';
import type { SymbolKind } from '../facts';
import type { Graph, GraphSymbol, Role } from '../graph';
import type { FileSummary } from '../parse/parsed';
import { dependenciesOf } from '../queries/cycles';
import { roleOf, roleOfSymbol, roleOfUse } from '../queries/roles';
import { importedFiles, isBodiless, isCallable, isDeclaredIn } from '../queries/symbols';

/** What the overview and the radar need to know of a product symbol. */
export interface SymbolDigest {
  /** The symbol's id, without its file's path. */
  key: string;
  name: string;
  container?: string;
  kind: SymbolKind;
  line: number;
  startLine: number;
  endLine: number;
  /** It is a function that has a body. */
  runs?: true;
  /** It is declared at the top of its file or namespace, and other packages may use it. */
  isPublic?: true;
  entry?: true;
}

/** One file's symbols and resolved uses. For a file that is not product code, it has little more than names. */
export interface FileDigest {
  path: string;
  role: Role;
  symbols: SymbolDigest[];
  /**
   * The symbols that it certainly uses, by their file and key, each with the positions in `symbols` of its users.
   * Code at the top level is -1.
   */
  uses: [path: string, targets: [key: string, ...users: number[]][]][];
  /** Each of its methods that overrides or implements another, with the file and the key of that one. */
  overrides: [key: string, path: string, overridden: string][];
  /** The files that it imports, unless it is a test. */
  imports: string[];
  /** The imports that run when it is loaded. */
  loads: [line: number, target: string][];
  /** It has a script's name and makes a call. */
  mayBeScript?: true;
  /** For a test or an example, the hashes of the names that it uses. */
  mentions: number[];
}

const scriptName = /(?:^|\/)(?:main|index|app|server|cli|__main__|manage)\.(?:[cm]?[jt]sx?|py|rb|php)$/;

export const hashOfName = (name: string) => crc32(name);

const keyOf = ({ id, path }: GraphSymbol) => id.slice(path.length + 1);

/** Checks for a symbol that a package's users can name. `exported` alone also holds for package-private code. */
function isPublic(symbol: GraphSymbol, language: string): boolean {
  const { exported, parent, container, signature, kind } = symbol;
  if (!exported || kind === 'method' || kind === 'constructor' || kind === 'field') return false;
  if (parent ? parent.kind !== 'module' : container && language !== 'cpp') return false;
  if (/^(?:java|csharp|swift)$/.test(language)) return /\b(?:public|open)\b/.test(signature);
  return (
    !/\binternal\b|^pub\(/.test(signature) && !/(?:^|\.)(?:detail|internal|impl)\b/i.test(container ?? '')
  );
}

function digestSymbol(symbol: GraphSymbol, language: string): SymbolDigest {
  const { name, container, kind, line, startLine, endLine, entry } = symbol;
  return {
    ...{ key: keyOf(symbol), name, kind, line, startLine, endLine },
    ...(container && { container }),
    ...(isCallable(symbol) && !isBodiless(symbol) && { runs: true }),
    ...(isPublic(symbol, language) && { isPublic: true }),
    ...(entry && { entry }),
  };
}

function digestUses(graph: Graph, path: string, own: readonly GraphSymbol[]): FileDigest['uses'] {
  const positions = new Map<GraphSymbol | undefined, number>(own.map((symbol, at) => [symbol, at]));
  const uses = graph
    .usesIn(path)
    .filter(
      ({ kind, confidence, from, to }) =>
        kind !== 'import' && confidence === 'certain' && !isDeclaredIn(from, to),
    )
    .filter((use) => use.to.path && roleOfUse(graph, use) === 'product');
  return Array.from(
    Map.groupBy(uses, ({ to }) => to.path),
    ([file, inFile]) => [
      file,
      Array.from(
        Map.groupBy(inFile, ({ to }) => to),
        ([to, found]) => [keyOf(to), ...new Set(found.map(({ from }) => positions.get(from) ?? -1))],
      ),
    ],
  );
}

/** Resolves one file. */
export function digestFile(graph: Graph, path: string, summary: FileSummary | undefined): FileDigest {
  const role = roleOf(graph, path);
  const language = graph.file(path)?.language ?? '';
  const declared = role === 'test' ? [] : graph.symbolsIn(path).filter(({ test }) => !test);
  const own = declared.filter((symbol) =>
    role === 'product' ? roleOfSymbol(graph, symbol) === role : symbol.entry,
  );
  const imports = role === 'test' ? [] : importedFiles(graph, path);
  const isScript =
    role !== 'test' && scriptName.test(path) && graph.usesIn(path).some(({ kind }) => kind === 'call');
  return {
    path,
    role,
    symbols: own.map((symbol) => digestSymbol(symbol, language)),
    overrides: own
      .filter(isCallable)
      .flatMap((method) =>
        graph
          .supers(method)
          .map((base): FileDigest['overrides'][number] => [keyOf(method), base.path, keyOf(base)]),
      ),
    uses: role === 'product' ? digestUses(graph, path, own) : [],
    imports: [...new Set(imports)],
    loads: dependenciesOf(graph, path).map(({ line, target }) => [line, target]),
    ...(isScript && { mayBeScript: true }),
    mentions: role === 'test' || role === 'example' ? (summary?.mentioned ?? []).map(hashOfName) : [],
  };
}
