import type { OtherRole } from '../../schemas/graph';
import type { Graph, GraphSymbol, Role, UseSite } from '../graph';
import { fileTypeOf } from '../parse/file-type';
import { notesOf, perGraph } from './per-graph';

export type { Role };

/** The order in which results list code. */
const roleOrder: readonly Role[] = ['product', 'test', 'example', 'benchmark', 'generated'];

const folder = (names: string, flags = 'i') => new RegExp(`(?:^|/)(?:${names})/`, flags);

const vendoredFolder = folder(
  '_?vendor(?:ed)?|third[-_]?party|3rd[-_]?party|node_modules|bower_components|site-packages|Pods|\\.yarn',
);
const generatedFolder = folder('_{0,2}generated_{0,2}|generated-(?:sources|src)|autogen');
/** Committed bundles. In other languages a folder of this name is often source, such as Go's `cmd/dist`. */
const bundle = /(?:^|\/)dist\/.*\.(?:[cm]?js|d\.[cm]?ts|css|map)$/;
const generatedName =
  /(?:[._](?:generated|gen|pb|pb\.gw|pb2|pb2_grpc|grpc\.pb|designer|freezed|min)|\.g(?:\.i)?|(?:^|\/)zz_generated[^/]*)\.\w+$/i;
const benchmarkFolder = folder(
  '_{0,2}(?:bench(?:es|marks?|marking)?|jmh|asv_bench)_{0,2}|[^/]+[._-]bench(?:marks?)?',
);
const benchmarkName =
  /(?:^|\/)bench(?:mark)?_[^/]+$|[._-]bench(?:marks?)?(?:_test)?\.\w+$|[a-z]Benchmarks?\.\w+$/;
const exampleFolder = folder('_?(?:examples?|samples?|demos?)|[^/]+[._-](?:examples|samples)|docs?_src');
/** Deeper down, a folder of these names is more likely a feature of the product. */
const exampleRoot = /^(?:docs?|tutorials?|playgrounds?|cookbook)\//i;
const exampleName = /\.(?:stories|story|example)\.\w+$/;
const testFolder = folder(
  '__(?:tests?|mocks|fixtures)__|tests?|testdata|test[-_](?:data|utils?|helpers?|fixtures)|testFixtures|e2e|cypress|[^/]+[._-]tests|(?:android|integration|common|jvm|unit)Test',
  '',
);
const testRoot = /^(?:specs?|testing|fixtures)\//;
/** Below such a root, folders spell a package's name, as in `com/example/demo`, and say nothing of a role. */
const packageFolders = /(?<=(?:^|\/)(?:java|kotlin|scala|groovy)\/|(?:^|\/)(?=(?:com|org)\/)).*\//;

const isNamedAsGenerated = (path: string) =>
  generatedFolder.test(path) || generatedName.test(path) || bundle.test(path);

function roleByPath(path: string): Role | undefined {
  const place = /\.(?:java|kts?|scala|groovy)$/.test(path) ? path.replace(packageFolders, '') : path;
  if (benchmarkFolder.test(place) || benchmarkName.test(place)) return 'benchmark';
  const isTest = fileTypeOf(path)?.language.isTest(path) || testFolder.test(place) || testRoot.test(place);
  if (isTest) return 'test';
  return exampleFolder.test(place) || exampleRoot.test(place) || exampleName.test(place)
    ? 'example'
    : undefined;
}

/** Guesses a file's role from its path, as `roleOf` does when neither attributes nor a header say more. */
export function roleByName(path: string): Role {
  if (vendoredFolder.test(path)) return 'generated';
  const byPath = roleByPath(path);
  return isNamedAsGenerated(path) && byPath !== 'test' ? 'generated' : (byPath ?? 'product');
}

/**
 * Tells product code from tests, examples, benchmarks and generated or vendored code, by `.gitattributes`, the
 * file's header and its path. The file need not be in the graph.
 */
export const roleOf: (graph: Graph, path: string) => Role = perGraph((graph, path: string) =>
  roleWithHeader(graph, path, () => notesOf(graph).of(path).generated),
);

/** As `roleOf`, for a caller that knows without opening the file whether its header says that it is generated. */
export function roleWithHeader(graph: Graph, path: string, saysGenerated: () => boolean | undefined): Role {
  const declared = notesOf(graph).declaredRole(path);
  if (declared === 'generated' || (!declared && vendoredFolder.test(path))) return 'generated';
  const byPath = roleByPath(path);
  // A generated test still runs as a test.
  if (byPath === 'test') return byPath;
  const looksGenerated = isNamedAsGenerated(path) || saysGenerated();
  return looksGenerated && !declared ? 'generated' : (byPath ?? 'product');
}

/** Checks for the role `test`, which a file's path decides, so that no other file is opened. */
export const isTestFile = (graph: Graph, path: string) =>
  roleByPath(path) === 'test' && roleOf(graph, path) === 'test';

function isBenchmark(symbol: GraphSymbol): boolean {
  if (symbol.parent && isBenchmark(symbol.parent)) return true;
  return /\*testing\.B\)|&mut (?:\w+::)*(?:Bencher|Criterion)\b|@Benchmark\b|\[Benchmark\b/.test(
    symbol.signature,
  );
}

/** The role of the code that makes a use. A test or a benchmark can be in a file of another role, as in Rust and Go. */
export function roleOfUse(
  graph: Graph,
  { from, path }: Pick<UseSite, 'path'> & Partial<Pick<UseSite, 'from'>>,
): Role {
  const role = roleOf(graph, path);
  if (!from || (role !== 'product' && role !== 'test')) return role;
  return isBenchmark(from) ? 'benchmark' : from.test ? 'test' : role;
}

export function roleOfSymbol(graph: Graph, symbol: GraphSymbol): Role {
  return roleOfUse(graph, { from: symbol, path: symbol.path });
}

/** Returns a number by which to sort product code first. */
export function rankOfRole(role: Role = 'product'): number {
  return roleOrder.indexOf(role);
}

/** Returns the `role` of a result's row, which product code leaves out. */
export function roleField(role: Role): { role?: OtherRole } {
  return role === 'product' ? {} : { role };
}
