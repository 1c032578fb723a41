import { posix } from 'node:path';
import type { Repository } from '../git/repository';
import { runQuery } from '../graph/client';
import { pathsOf } from '../plans/operations/edit';
import type { Batch, EditedFile } from '../schemas/edit';
import { foldersOf } from '../schemas/paths';

/** Each batch runs the whole suite, so a small edit is not worth splitting, nor a large one into many. */
const mostFilesInOneBatch = 8;
const mostBatches = 8;

interface Importer {
  path: string;
  isTest: boolean;
  imports: readonly string[];
}

/** Folders, cut off at the greatest depth that leaves few enough of them. */
function moduleNamer(paths: readonly string[]): (path: string) => string {
  const at = (depth: number) => (path: string) => posix.dirname(path).split('/').slice(0, depth).join('/');
  let depth = Math.max(...paths.map((path) => foldersOf(path).length), 1);
  while (depth > 1 && new Set(paths.map(at(depth))).size > mostBatches) depth--;
  return at(depth);
}

/** What is imported comes before what imports it. In a cycle, the order of names decides. */
function inDependencyOrder(needs: ReadonlyMap<string, readonly string[]>): string[] {
  const [seen, order] = [new Set<string>(), [] as string[]];
  const visit = (name: string) => {
    if (seen.has(name)) return;
    seen.add(name);
    for (const needed of needs.get(name) ?? []) visit(needed);
    order.push(name);
  };
  for (const name of [...needs.keys()].sort()) visit(name);
  return order;
}

export function joinBatches(batches: readonly Batch[]): Batch {
  return { name: batches.map(({ name }) => name).join(', '), paths: batches.flatMap(({ paths }) => paths) };
}

/** Each file's place in the order of modules. A test goes with the last module that it imports. */
function placeByModule(paths: readonly string[], importers: ReadonlyMap<string, Importer>) {
  const codeImportedBy = (path: string) =>
    importers.get(path)?.imports.filter((one) => !importers.get(one)?.isTest) ?? [];
  const follows = (path: string) => importers.get(path)?.isTest && codeImportedBy(path).length > 0;
  const code = paths.filter((path) => !follows(path));
  const moduleOf = moduleNamer(code);
  const needs = (path: string) => codeImportedBy(path).map(moduleOf);
  const modules = [...Map.groupBy(code, moduleOf)];
  const names = inDependencyOrder(new Map(modules.map(([name, own]) => [name, own.flatMap(needs)])));
  const placeOf = (path: string) =>
    follows(path) ? names.findLastIndex((name) => needs(path).includes(name)) : names.indexOf(moduleOf(path));
  return { names, places: new Map(paths.map((path) => [path, placeOf(path)])) };
}

/** No checkpoint may import a file that is gone, even where no check would notice. */
function groupByModule(files: readonly EditedFile[], found: readonly Importer[]): Batch[] {
  const newPaths = new Map(files.map(({ path, before }) => [before?.path, path]));
  const renamed = (path: string) => newPaths.get(path) ?? path;
  const importers = found.map((one) => ({
    ...one,
    path: renamed(one.path),
    imports: one.imports.map(renamed),
  }));
  const paths = files.map(({ path }) => path);
  const { names, places } = placeByModule(paths, new Map(importers.map((one) => [one.path, one])));

  const joinsPrevious = new Set<number>();
  for (const { path, before, content } of files) {
    const users = importers.filter(({ imports }) => imports.includes(path)).map((one) => one.path);
    const span = [path, ...users].map((one) => places.get(one) ?? 0);
    if (content === null) places.set(path, Math.max(...span));
    else if (before && before.path !== path) {
      for (let place = Math.max(...span); place > Math.min(...span); place--) joinsPrevious.add(place);
    }
  }
  const groups: Batch[][] = [];
  const size = Math.ceil(names.length / mostBatches);
  for (const [place, name] of names.entries()) {
    if (place % size === 0 && !joinsPrevious.has(place)) groups.push([]);
    const own = paths.filter((path) => places.get(path) === place);
    if (own.length > 0) groups.at(-1)?.push({ name, paths: own });
  }
  return groups.filter(({ length }) => length > 0).map(joinBatches);
}

/** A large edit's files, module by module. */
export async function planBatches(
  repository: Repository,
  files: readonly EditedFile[],
  signal?: AbortSignal,
) {
  const touched = files.flatMap(pathsOf);
  const folders = new Set(touched.flatMap(foldersOf));
  // A file that gives way to a folder of its name has to go in the same step.
  if (files.length <= mostFilesInOneBatch || touched.some((path) => folders.has(path))) {
    return [joinBatches(groupByModule(files, []))];
  }
  const paths = files.flatMap(({ before }) => before?.path ?? []);
  // The order only makes it likelier that a batch passes alone.
  const importers = await runQuery(repository, 'importsAmong', { paths }, { signal }).catch(() => []);
  signal?.throwIfAborted();
  return groupByModule(files, importers);
}
