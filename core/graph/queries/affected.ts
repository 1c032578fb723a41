import type { Graph } from '../graph';
import { languages } from '../languages/table';
import type { QueryContext } from '../query';
import { testsAmong, walkDependents } from './dependents';
import { importedFiles } from './symbols';

/** A file that an edit would change. */
export interface TouchedFile {
  path: string;
  /** The first and last line of each change, or `null` if the whole file is added, deleted or renamed. */
  lines: [number, number][] | null;
}

const depth = { modules: 2, tests: Infinity };
const maxSymbols = 5000;

/**
 * Returns the symbols that a file's changes touch. A change outside every symbol, such as to an import,
 * counts as touching them all.
 */
function touchedSymbols(graph: Graph, { path, lines }: TouchedFile) {
  const symbols = graph.symbolsIn(path);
  const touched = lines?.map(([first, last]) =>
    symbols.filter(({ startLine, endLine }) => startLine <= last && endLine >= first),
  );
  return touched?.every((some) => some.length > 0)
    ? { symbols: touched.flat(), isWhole: false }
    : { symbols, isWhole: true };
}

/** Finds the source files and tests that depend on the lines that an edit would change. */
export async function affectedBy(context: QueryContext, { files }: { files: TouchedFile[] }) {
  const graph = await context.graph();
  const touched = files.map((file) => ({ path: file.path, ...touchedSymbols(graph, file) }));
  const dependents = walkDependents(
    graph,
    [...new Set(touched.flatMap(({ symbols }) => symbols))],
    depth.tests,
    maxSymbols,
  );
  const whole = new Set(touched.flatMap(({ path, isWhole }) => (isWhole && graph.file(path) ? path : [])));
  const importers = (whole.size > 0 ? graph.paths() : []).filter((path) =>
    importedFiles(graph, path).some((target) => whole.has(target)),
  );
  const own = new Set(files.map(({ path }) => path));
  const near = dependents.uses.filter((reach) => reach.depth <= depth.modules).map(({ use }) => use);
  const users = [...new Set([...near.map(({ path }) => path), ...importers])];
  const isTest = (path: string) => graph.file(path)?.test === true;
  return {
    modules: users.filter((path) => !own.has(path) && !isTest(path)).sort(),
    tests: [
      ...new Set([...testsAmong(graph, dependents).map(({ path }) => path), ...users.filter(isTest)]),
    ].sort(),
    isCut: dependents.goesOn(),
    ownTests: [...own].filter((path) => languages.some((language) => language.isTest(path))),
  };
}

/** Returns, for each of these files, which of the others it imports. */
export async function importsAmong(context: QueryContext, { paths }: { paths: string[] }) {
  const graph = await context.graph();
  const own = new Set(paths);

  return paths
    .filter((path) => graph.file(path))
    .map((path) => ({
      path,
      isTest: graph.file(path)?.test === true,
      imports: importedFiles(graph, path).filter((target) => own.has(target)),
    }));
}
