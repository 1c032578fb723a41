import { posix } from 'node:path';
import type { Package } from '../../schemas/overview';
import { isWithin, parentFolder } from '../../schemas/paths';
import type { Export, Graph } from '../graph';
import { originOf } from '../index/graph-from';
import { typescript } from '../languages/typescript';
import { readFileLines, type SourcedContext } from '../queries/cite';
import { toSymbolInfo, uniqueBy } from '../queries/results';
import { isHelper, type Product, type ProductFile, type RankedSymbol } from './product-files';

/** A file at which users enter a package, by importing it or by running it. */
export interface Entry {
  name: string;
  kind: 'import' | 'command';
  path: string;
  line: number;
}

/** `isDefault` marks what the package's name alone stands for, such as the function that `require` returns. */
type Exported = RankedSymbol & { isDefault?: boolean };

const maxModules = 60;
const privateFolder = /(?:^|\/)(?:internal|impl|details?|private)\//i;

/** Finds the source files behind the names in a package's manifest. */
export function entryFinder(graph: Graph, product: Product) {
  const { files, manifests } = originOf(graph).indexed;
  const paths = {
    has: (path: string) => files.hashOf(path) !== undefined,
    [Symbol.iterator]: () => product.files.keys(),
  };
  const npm = typescript.modules({ paths, manifests });
  const inNpm = (specifier: string, manifest: string) => {
    const found = npm.resolveModule(specifier, manifest);
    const path = typeof found === 'object' && 'paths' in found ? found.paths[0] : undefined;
    // A package may name its declarations first, though the code beside them is what there is to read.
    const code = ['.js', '.mjs', '.cjs'].map((ending) => path?.replace(/\.d\.[cm]?ts$/, ending) ?? '');
    return code.find((each) => product.files.has(each)) ?? path;
  };

  function findProgram({ ecosystem, manifest, folder }: Package, target: string) {
    if (ecosystem === 'npm') {
      const source = target.replace(/^(?:\.\/)?(?:dist|lib|build|out)\//, 'src/');
      return { path: inNpm(`./${source}`, manifest) ?? inNpm(`./${target}`, manifest), line: 1 };
    }
    if (ecosystem !== 'python') return { path: posix.join(folder, target), line: 1 };
    const [module = '', name] = target.split(':');
    const stem = module.replaceAll('.', '/');
    const path = ['', 'src', 'lib']
      .flatMap((root) => [`${stem}.py`, `${stem}/__init__.py`].map((file) => posix.join(folder, root, file)))
      .find((candidate) => product.files.has(candidate));
    const symbol = path ? graph.exportsOf(path).find((one) => one.name === name)?.symbols[0] : undefined;
    return symbol ?? { path, line: 1 };
  }

  return (one: Package): Entry[] => {
    const imports = one.imports.flatMap((given): Entry | [] => {
      const path = one.ecosystem === 'npm' ? inNpm(given, one.manifest) : given;
      const name =
        one.ecosystem === 'npm'
          ? given
          : one.ecosystem === 'python'
            ? posix.basename(given.replace(/(?:\/__init__)?\.py$/, ''))
            : one.name;
      return path && product.files.has(path) ? { name, kind: 'import', path, line: 1 } : [];
    });
    const programs = one.programs.map(({ name, target, declared }): Entry => {
      const { path, line } = findProgram(one, target);
      const main = product.entries.find((entry) => entry.path === path && entry.name === 'main');
      const place =
        path && product.files.has(path) ? { path, line: line > 1 ? line : (main?.line ?? 1) } : declared;
      return { name, kind: 'command', path: place.path, line: place.line };
    });
    return [...imports, ...programs];
  };
}

/** Returns a test of whether a file means to export a name, where its importers can see more than that. */
function exportFilter(path: string, text: string): (one: Export) => boolean {
  const wordsIn = (pattern: RegExp) =>
    new Set(
      text
        .match(pattern)
        ?.join(' ')
        .replace(/\w+::/g, ' ')
        .match(/[\p{L}\d_]+|\*/gu),
    );
  if (path.endsWith('.py')) {
    const listed = wordsIn(/^__all__\b[^=]*=\s*[[(][^\])]*/gm);
    const isPublic = ({ name, symbols }: Export) => !name.startsWith('_') && symbols.length > 0;
    return listed.size > 0 ? ({ name }) => listed.has(name) && !name.startsWith('__') : isPublic;
  }
  if (!path.endsWith('.rs')) return ({ name }) => !name.startsWith('_');
  const named = wordsIn(/^\s*pub (?:use [^;]*|mod \w+|extern crate [^;]*)/gm);
  return ({ name, symbols }) =>
    named.has(name) ||
    symbols.some((one) => one.signature.includes('pub ') && (one.path === path || named.has('*')));
}

/** Lists what some entry files export, and what the modules that they export do. */
async function readExports(
  graph: Graph,
  entries: readonly string[],
  product: Product,
  context: SourcedContext,
) {
  const found: Exported[] = [];
  const paths = new Set(entries);
  for (const path of paths.values().take(maxModules)) {
    const lines = /\.(?:py|rs)$/.test(path)
      ? await readFileLines(context, { graph, source: context.source }, [path])
      : undefined;
    for (const { name, symbols, modules } of graph
      .exportsOf(path)
      .filter(exportFilter(path, lines?.get(path)?.join('') ?? ''))) {
      for (const module of modules) paths.add(module);
      const [symbol] = symbols.toSorted(
        (one, other) => other.endLine - other.startLine - (one.endLine - one.startLine),
      );
      const file = symbol && product.files.get(symbol.path);
      if (!symbol || !file || symbol.kind === 'module') continue;
      const { users = 0, files = 0 } = file.symbols.find((known) => known.name === symbol.name) ?? {};
      const lineCount = symbol.endLine - symbol.startLine + 1;
      const isDefault = name === 'default' && path === entries[0];
      found.push({
        isDefault,
        ...toSymbolInfo(symbol),
        ...(name !== 'default' && { name }),
        users,
        files,
        lines: lineCount,
      });
    }
  }
  return uniqueBy(found, ({ path, line }) => `${path} ${line}`);
}

/** Lists the public symbols of a language whose packages have no entry file. */
function publicSymbols(files: readonly ProductFile[], main: Package | undefined): RankedSymbol[] {
  const open = files.filter(({ path }) => !privateFolder.test(path));
  const inRoot = open.filter(({ path }) => main?.ecosystem === 'go' && parentFolder(path) === main.folder);
  const headers = open.filter(({ path }) => /(?:^|\/)include\//.test(path));
  const own = open.filter(
    ({ path }) => main?.ecosystem === 'gem' && isWithin(path, posix.join(main.folder, 'lib')),
  );
  return ([inRoot, headers, own].find(({ length }) => length > 0) ?? open)
    .flatMap(({ symbols }) => symbols)
    .filter(({ isPublic, kind }) => isPublic && kind !== 'module');
}

interface ExportsInput {
  /** The package that the project is known by. */
  main: Package | undefined;
  entries: readonly Entry[];
  /** How often the README's code has each word. */
  documented: ReadonlyMap<string, number>;
  files: readonly ProductFile[];
}

/** Lists a library's exports, with those that its README, its tests and its own code use most first. */
export async function rankExports(
  graph: Graph,
  product: Product,
  input: ExportsInput,
  context: SourcedContext,
) {
  const { main, entries, documented, files } = input;
  const starts =
    main?.ecosystem === 'gem' ? [] : entries.filter(({ kind }) => kind === 'import').map(({ path }) => path);
  // The declarations beside a JavaScript entry also name what it exports in ways that the graph cannot follow.
  const declarations = starts
    .map((path) => path.replace(/\.[cm]?js$/, '.d.ts'))
    .filter((path) => product.files.has(path));
  const exported = await readExports(graph, [...starts, ...declarations], product, context);
  // What the package's name alone imports comes before what its other entries and its submodules export.
  const fromFirst = new Set(graph.exportsOf(starts[0] ?? '').map(({ name }) => name));
  const plain = (name: string) => name.replace(/.*\/|[\W_]/g, '').toLowerCase();
  const score = ({ name, kind, path, files, lines, isDefault }: Exported) =>
    (isDefault || plain(name) === plain(main?.name ?? '') ? 4 : 0) +
    (documented.has(name) ? 1 + 0.5 * Math.log(documented.get(name) ?? 1) : 0) +
    (fromFirst.has(name) ? 2 : 0) +
    Math.log1p(product.outsideUsers(name)) +
    (isHelper(path) ? -2 : 0) +
    0.4 * Math.log1p(files) +
    0.6 * Math.log1p(lines) -
    (kind === 'type' || /(?:Error|Exception|Utils?)$/.test(name) ? 1.5 : 0);
  // Where the entry exports nothing, as an empty `__init__.py` does, users import the modules beside it.
  const beside = files.filter(({ path }) => isWithin(path, parentFolder(starts[0] ?? '')));
  const scored = (exported.length > 0 ? exported : publicSymbols(beside, main)).map((symbol) => ({
    symbol,
    score: score(symbol),
  }));
  return uniqueBy(
    scored.sort((one, other) => other.score - one.score).map(({ symbol }) => symbol),
    ({ name, path }) => `${name} ${exported.length > 0 ? '' : parentFolder(path)}`,
  );
}
