import type { Graph } from '../../graph';
import { perGraph } from '../per-graph';
import { importedFiles } from '../symbols';

const indexName = /(?:^|\/)(?:__init__|index|mod|lib|prelude|exports|public[-_]api)\.\w+$/;

function usedFiles(graph: Graph, path: string): string[] {
  return graph
    .usesIn(path)
    .filter(
      ({ kind, confidence }) =>
        confidence === 'certain' && (kind !== 'import' || !passesNamesOn(graph, path)),
    )
    .map(({ to }) => to.path);
}

/** Checks whether a file imports others mostly to offer their names, as a package's `__init__.py` often does. */
const passesNamesOn = perGraph((graph, path: string): boolean => {
  const isIndex = indexName.test(path);
  if (!isIndex && graph.symbolsIn(path).some(({ name }) => name !== '__all__')) return false;
  const { imports = [], others = [] } = Object.groupBy(graph.usesIn(path), ({ kind }) =>
    kind === 'import' ? 'imports' : 'others',
  );
  const used = new Set(others.map(({ to }) => to.path));
  const imported = new Set([
    ...(isIndex ? importedFiles(graph, path) : []),
    ...imports.map(({ to }) => to.path),
  ]);
  return imported.difference(used).size > imported.size / 2;
});

/**
 * Returns the files that a file depends on, once for each import and each use. A name that another file only passes on
 * counts for the file that defines it. Without `resolvesUses`, which is slow, uses are resolved only where they lead
 * through such a file.
 */
export function definingFiles(graph: Graph, path: string, resolvesUses: boolean): string[] {
  if (passesNamesOn(graph, path)) return usedFiles(graph, path);
  const imported = importedFiles(graph, path);
  const direct = imported.filter((target) => !passesNamesOn(graph, target));
  return [...direct, ...(resolvesUses || direct.length < imported.length ? usedFiles(graph, path) : [])];
}
