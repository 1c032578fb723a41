import { posix } from 'node:path';
import type { Repository } from '../git/repository';
import { runQuery } from '../graph/client';
import { pathsOf } from '../plans/operations/edit';
import type { Batch, EditedFile } from '../schemas/edit';
import { foldersOf } from '../schemas/paths';

/**
 * Each batch runs the whole test suite, so a small edit is not split, and a large one is split into only a
 * few batches.
 */
const maxFilesInOneBatch = 8;
const maxBatches = 8;

interface Importer {
  path: string;
  isTest: boolean;
  imports: readonly string[];
}

/**
 * Returns a function that names a path's module. That is its folder, cut to the greatest depth that gives few
 * enough modules.
 */
function moduleNamer(paths: readonly string[]): (path: string) => string {
  const at = (depth: number) => (path: string) => posix.dirname(path).split('/').slice(0, depth).join('/');
  let depth = Math.max(...paths.map((path) => foldersOf(path).length), 1);
  while (depth > 1 && new Set(paths.map(at(depth))).size > maxBatches) depth--;
  return at(depth);
}

/** Sorts modules so that each comes after those that it imports. Within a cycle, their names decide. */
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

/**
 * Orders the modules, and returns each file's position in that order. A test goes with the last module that
 * it imports.
 */
function orderByModule(paths: readonly string[], importers: ReadonlyMap<string, Importer>) {
  const codeImportedBy = (path: string) =>
    importers.get(path)?.imports.filter((one) => !importers.get(one)?.isTest) ?? [];
  const follows = (path: string) => importers.get(path)?.isTest && codeImportedBy(path).length > 0;
  const code = paths.filter((path) => !follows(path));
  const moduleOf = moduleNamer(code);
  const needs = (path: string) => codeImportedBy(path).map(moduleOf);
  const modules = [...Map.groupBy(code, moduleOf)];
  const names = inDependencyOrder(new Map(modules.map(([name, own]) => [name, own.flatMap(needs)])));
  const positionOf = (path: string) =>
    follows(path) ? names.findLastIndex((name) => needs(path).includes(name)) : names.indexOf(moduleOf(path));
  return { names, positions: new Map(paths.map((path) => [path, positionOf(path)])) };
}

/**
 * Groups files into batches by module. Deletions and renames are placed so that no checkpoint imports a
 * missing file.
 */
function groupByModule(files: readonly EditedFile[], found: readonly Importer[]): Batch[] {
  const newPaths = new Map(files.map(({ path, before }) => [before?.path, path]));
  const renamed = (path: string) => newPaths.get(path) ?? path;
  const importers = found.map((one) => ({
    ...one,
    path: renamed(one.path),
    imports: one.imports.map(renamed),
  }));
  const paths = files.map(({ path }) => path);
  const { names, positions } = orderByModule(paths, new Map(importers.map((one) => [one.path, one])));

  const joinsPrevious = new Set<number>();
  for (const { path, before, content } of files) {
    const users = importers.filter(({ imports }) => imports.includes(path)).map((one) => one.path);
    const span = [path, ...users].map((one) => positions.get(one) ?? 0);
    if (content === null) positions.set(path, Math.max(...span));
    else if (before && before.path !== path) {
      for (let position = Math.max(...span); position > Math.min(...span); position--)
        joinsPrevious.add(position);
    }
  }
  const groups: Batch[][] = [];
  const size = Math.ceil(names.length / maxBatches);
  for (const [position, name] of names.entries()) {
    if (position % size === 0 && !joinsPrevious.has(position)) groups.push([]);
    const own = paths.filter((path) => positions.get(path) === position);
    if (own.length > 0) groups.at(-1)?.push({ name, paths: own });
  }
  return groups.filter(({ length }) => length > 0).map(joinBatches);
}

/** Splits a large edit into batches by module. A small edit is one batch. */
export async function planBatches(
  repository: Repository,
  files: readonly EditedFile[],
  signal?: AbortSignal,
) {
  const touched = files.flatMap(pathsOf);
  const folders = new Set(touched.flatMap(foldersOf));
  // A file that is replaced by a folder of the same name must be removed in the same batch.
  if (files.length <= maxFilesInOneBatch || touched.some((path) => folders.has(path))) {
    return [joinBatches(groupByModule(files, []))];
  }
  const paths = files.flatMap(({ before }) => before?.path ?? []);
  // The graph is optional here, since the order only makes a batch more likely to pass by itself.
  const importers = await runQuery(repository, 'importsAmong', { paths }, { signal }).catch(() => []);
  signal?.throwIfAborted();
  return groupByModule(files, importers);
}
