import { posix } from 'node:path';
import type { Repository } from '../git/repository';
import { runQuery } from '../graph/client';
import { pathsOf } from '../plans/operations/edit';
import { foldersOf } from '../plans/snapshot/paths';
import type { Batch, EditedFile } from '../schemas/edit';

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

/** A test goes with the last module that it imports, since only then can it pass. */
export function groupByModule(files: readonly EditedFile[], importers: readonly Importer[]): Batch[] {
  const newPaths = new Map(files.map(({ path, before }) => [before?.path ?? path, path]));
  const known = new Map(importers.map((importer) => [newPaths.get(importer.path), importer]));
  const follows = (path: string) =>
    known.get(path)?.isTest && known.get(path)?.imports.some((one) => !known.get(newPaths.get(one))?.isTest);
  const code = files.map(({ path }) => path).filter((path) => !follows(path));
  const moduleOf = moduleNamer(code);
  const imported = (path: string) =>
    (known.get(path)?.imports ?? [])
      .flatMap((one) => newPaths.get(one) ?? [])
      .filter((one) => !follows(one))
      .map(moduleOf);
  const modules = Map.groupBy(code, moduleOf);
  const order = inDependencyOrder(
    new Map([...modules].map(([name, paths]) => [name, paths.flatMap(imported)])),
  );
  for (const { path } of files.filter((file) => follows(file.path))) {
    modules.get(order.findLast((name) => imported(path).includes(name)) ?? '')?.push(path);
  }
  const size = Math.ceil(order.length / mostBatches);
  return Array.from({ length: Math.ceil(order.length / size) }, (_, index) =>
    joinBatches(
      order.slice(index * size, (index + 1) * size).map((name) => ({ name, paths: modules.get(name) ?? [] })),
    ),
  );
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
