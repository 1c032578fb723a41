import { posix } from 'node:path';
import type { SymbolInfo } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Package, PublicInterface } from '../../schemas/overview';
import { foldersOf, isWithin, parentFolder } from '../../schemas/paths';
import type { Graph } from '../graph';
import type { SourcedContext } from '../queries/cite';
import { byLocation, toSymbolInfo, uniqueBy } from '../queries/results';
import { listRoutes } from '../queries/routes';
import { scratchGraphs } from '../survey/scratch-graph';
import { surveyOf } from '../survey/survey';
import { type Entry, entryFinder, rankExports } from './exports';
import { findModules, weightOfFile } from './modules';
import {
  isTooling,
  type Product,
  type ProductFile,
  reachedFrom,
  readProduct,
  shippedFiles,
} from './product-files';
import { findReadingOrder } from './reading-order';

interface StructureInput {
  name: string;
  /** The likeliest to be the project's main package comes first. */
  packages: Package[];
  documented: Map<string, number>;
  commits: Map<string, number>;
}

const limits = { entryPoints: 15, entries: 8, exports: 12, routes: 6, packages: 200 };
const fewestRoutesOfServer = 3;
const programName = /(?:^|\/)(?:\w*(?:Application|App)|main|program|cli|server|app|index|manage)\.\w+$/i;

const depthOf = ({ path }: SymbolInfo) => path.split('/').length;

/** Finds the programs that no manifest names, by their `main` functions. One that reaches more code comes first. */
function findPrograms({ entries }: Product, files: ReadonlyMap<string, ProductFile>, project: string) {
  return uniqueBy(entries, ({ path }) => path)
    .filter(
      ({ path, name, kind }) =>
        files.has(path) && (kind === 'file' || /^main$/i.test(name) || /\.swift$/.test(path)),
    )
    .filter(({ path }) => programName.test(path) || /\.(?:go|rs|c|cc|cpp)$/.test(path))
    .sort((one, other) => depthOf(one) - depthOf(other))
    .slice(0, 50)
    .map(({ path, line }) => {
      const name = path.endsWith('.go')
        ? posix.basename(parentFolder(path)) || project
        : posix.basename(path);
      return {
        entry: { name, kind: 'command', path, line } satisfies Entry,
        reach: reachedFrom(path, files).size,
      };
    })
    .sort((one, other) => other.reach - one.reach);
}

/** Finds the package in the root of a Go module, unless that is a program. It is entered at its weightiest file. */
function findGoPackage(
  { ecosystem, folder, name }: Package,
  files: readonly ProductFile[],
  programs: readonly Entry[],
): Entry | undefined {
  const isInRoot = ({ path }: { path: string }) => path.endsWith('.go') && parentFolder(path) === folder;
  if (ecosystem !== 'go' || programs.some(isInRoot)) return undefined;
  const [file] = files.filter(isInRoot).sort((one, other) => weightOfFile(other) - weightOfFile(one));
  return file && { name, kind: 'import', path: file.path, line: 1 };
}

function findRoutes(graph: Graph) {
  const routes = listRoutes(graph, graph.routes()).filter(({ role, path }) => !role && !isTooling(path));
  const byFile = Array.from(Map.groupBy(routes, ({ path }) => path).values()).sort(
    (one, other) => other.length - one.length,
  );
  return {
    byFile,
    routes: routes
      .slice(0, limits.routes)
      .map(({ method, route, path, line }) => ({ method, route, path, line })),
    totalRoutes: routes.length,
  };
}

/** Picks the test that is named after one of the files to read. */
function findTest({ tests }: Product, read: readonly string[]) {
  const stemOf = (path: string) =>
    posix.basename(path).replace(/^test_|[._-]?(?:test|spec)s?(?=\.)|\.\w+$/gi, '');
  for (const path of read.filter((one) => !/^(?:index|__init__|lib|main|mod)$/.test(stemOf(one)))) {
    const named = tests.filter(
      (one) => stemOf(one) === stemOf(path) && /test|spec/i.test(posix.basename(one)),
    );
    const nearness = (one: string) => foldersOf(path).filter((folder) => isWithin(one, folder)).length;
    const [test] = named.sort((one, other) => nearness(other) - nearness(one) || one.length - other.length);
    if (test) return [{ path: test, line: 1, why: msg`A test with the name of ${posix.basename(path)}.` }];
  }
  return [];
}

/** Finds what the overview says of the code: its entries, its exports, its modules and an order in which to read it. */
export async function readStructure(whole: Graph, input: StructureInput, context: SourcedContext) {
  const product = readProduct(await surveyOf(whole, context));
  const graph = await scratchGraphs(whole, context.signal)();
  const shipped = shippedFiles(product);
  const files = new Map(shipped.map((file) => [file.path, file]));
  const packages = input.packages
    .slice(0, limits.packages)
    .filter(({ folder }) => shipped.some(({ path }) => isWithin(path, folder)));
  const entriesOf = entryFinder(graph, product);
  const published = packages.map((one) => ({
    one,
    entries: entriesOf(one).filter(({ kind }) => kind === 'command' || !one.isPrivate),
  }));
  const main = published.find(
    ({ one, entries }) => entries.length > 0 || /^(?:go|other)$/.test(one.ecosystem),
  );
  const declared = main?.entries ?? [];
  const programs = findPrograms(product, files, input.name);
  const { byFile, ...routes } = findRoutes(graph);

  const library = declared.find(({ kind }) => kind === 'import');
  const command = declared.find(({ kind }) => kind === 'command');
  const [program] = programs;
  // A package can be both. It is a library if its README shows code that uses it, or if it neither installs a program nor serves routes.
  const exports = await rankExports(
    graph,
    product,
    { main: main?.one, entries: declared, documented: input.documented, files: shipped },
    context,
  );
  const isShownInUse =
    exports
      .slice(0, limits.exports)
      .filter(({ name }) => input.documented.has(name) && name !== input.name.toLowerCase()).length > 0;
  const goPackage =
    main &&
    findGoPackage(
      main.one,
      shipped,
      programs.map(({ entry }) => entry),
    );
  const serves = routes.totalRoutes >= fewestRoutesOfServer && !isShownInUse;
  const isLibrary =
    goPackage !== undefined ||
    (library
      ? isShownInUse || !(command || serves)
      : !command &&
        !(main?.one ?? packages[0])?.isPrivate &&
        exports.length > 0 &&
        !serves &&
        (!program || (isShownInUse && program.reach < files.size / 2)));

  const start = isLibrary
    ? (library ?? goPackage)
    : command && files.has(command.path)
      ? command
      : (program?.entry ?? (serves ? undefined : library));
  // One entry of each package comes before the other entries of the first.
  const entries = uniqueBy(
    [
      ...(start ? [start] : []),
      ...published.flatMap((one) => one.entries.slice(0, 1)),
      ...published.flatMap((one) => one.entries),
      ...(isLibrary ? [] : programs.map(({ entry }) => entry)),
    ],
    ({ path, kind, name }) => (kind === 'import' ? name : path),
  );
  const shown = isLibrary ? exports : [];
  // A Python package's entry is often empty, or has only its version.
  const isEmptyEntry =
    start?.kind === 'import' &&
    start.path.endsWith('.py') &&
    graph.exportsOf(start.path).every(({ name }) => name.startsWith('_'));
  const order = findReadingOrder({
    start: isEmptyEntry ? undefined : start,
    exports: shown,
    routes: isLibrary ? [] : byFile,
    files,
    commits: input.commits,
  });
  const publicInterface: PublicInterface = {
    entries: entries.slice(0, limits.entries),
    totalEntries: entries.length,
    exports: shown.slice(0, limits.exports).map(toSymbolInfo),
    totalExports: shown.length,
    ...routes,
  };
  return {
    ...(shipped.length > 0 && { kind: isLibrary ? ('library' as const) : ('application' as const) }),
    publicInterface,
    ...findModules(shipped, packages),
    readingOrder: [
      ...order,
      ...findTest(
        product,
        order.map(({ path }) => path),
      ),
    ],
    entryPoints: product.entries
      .sort((one, other) => depthOf(one) - depthOf(other) || byLocation(one, other))
      .slice(0, limits.entryPoints),
    totalEntryPoints: product.entries.length,
    otherEntryPoints: product.otherEntries,
    centralSymbols: product.central.map((symbol) => ({
      ...toSymbolInfo(symbol),
      dependentFiles: symbol.files,
    })),
  };
}
