import type { Scene, SceneEdge, SceneNode } from '../../../schemas/scene';
import type { Graph, Role } from '../../graph';
import { roleField, roleOf } from '../roles';
import { definingFiles } from './dependencies';
import { distinct, edgeOf, fileNode, rowOf, symbolNode } from './nodes';
import { busiestFirst, trimScene } from './trim';

/**
 * For up to this many files, uses count as dependencies too, because files in one package need no import to
 * use each other.
 */
const maxFilesResolved = 200;
const maxSymbolsInFile = 10;
const maxNeighbours = 3;

/** Returns the longest folder that all the paths share, with its trailing `/`. */
function sharedFolder([first = '', ...others]: readonly string[]): string {
  let end = first.lastIndexOf('/');
  while (end >= 0 && !others.every((path) => path.startsWith(first.slice(0, end + 1))))
    end = first.lastIndexOf('/', end - 1);
  return first.slice(0, end + 1);
}

/** A folder with any product code is product code. Otherwise it has the role of most of its files. */
function mainRole(graph: Graph, paths: readonly string[]): Role {
  if (paths.some((path) => roleOf(graph, path) === 'product')) return 'product';
  const groups = [...Map.groupBy(paths, (path) => roleOf(graph, path))];
  return groups.sort(([, one], [, other]) => other.length - one.length)[0]?.[0] ?? 'product';
}

/**
 * Draws the subfolders and files of a folder. A folder that contains only one other folder is collapsed into
 * it.
 */
export function folderScene(graph: Graph, folder: string): Scene {
  const asked = folder && `${folder}/`;
  const paths = graph.paths().filter((path) => path.startsWith(asked));
  const prefix = sharedFolder(paths);
  const childOf = (path: string) => prefix + path.slice(prefix.length).split('/', 1)[0];
  const nodes = [...Map.groupBy(paths, childOf)].map(([id, below]): SceneNode => {
    if (below[0] === id) return fileNode(graph, id);
    const path = sharedFolder(below).slice(0, -1);
    const { role } = roleField(mainRole(graph, below));
    return {
      id,
      label: path.slice(prefix.length),
      topic: { kind: 'folder', path },
      size: below.length,
      role,
    };
  });
  const resolvesUses = paths.length <= maxFilesResolved;
  const edges = paths.flatMap((path) => {
    const targets = definingFiles(graph, path, resolvesUses);
    // Where only some files' uses are resolved, counting them would favour those files.
    return (resolvesUses ? targets : [...new Set(targets)])
      .filter((target) => target.startsWith(prefix))
      .map((target) => ({ from: childOf(path), to: childOf(target), weight: 1 }));
  });
  const productFirst = busiestFirst(nodes, edges).sort(
    (one, other) => Number(!!one.role) - Number(!!other.role),
  );
  return trimScene(productFirst, edges, []);
}

/** Draws a file's symbols, between the files that use them most and the files that they use most. */
export function fileScene(graph: Graph, path: string): Scene {
  const version = { graph, rev: undefined };
  const symbols = graph.symbolsIn(path);
  const drawn = symbols.filter(({ kind }) => kind !== 'field');
  const outgoing = graph
    .usesIn(path)
    .filter(({ to, confidence }) => confidence === 'certain' && to.kind !== 'field');
  const incoming = drawn
    .flatMap((symbol) => graph.usesOf(symbol))
    .filter((use) => use.path !== path && use.confidence === 'certain');
  const edges: SceneEdge[] = [
    ...outgoing.flatMap(({ from, to }) =>
      from ? { from: from.id, to: to.path === path ? to.id : to.path, weight: 1 } : [],
    ),
    ...incoming.map((use) => edgeOf(fileNode(graph, use.path), symbolNode(version, use.to), use)),
  ];
  const busiest = (nodes: SceneNode[], most: number) => busiestFirst(distinct(nodes), edges).slice(0, most);
  const inside = busiest(
    drawn.map((symbol) => symbolNode(version, symbol)),
    maxSymbolsInFile,
  );
  const ids = new Set(inside.map(({ id }) => id));
  const neighbours = (near: 'from' | 'to', far: 'from' | 'to') => {
    const files = edges.filter((edge) => ids.has(edge[near]) && graph.file(edge[far]));
    const product = files.filter((edge) => roleOf(graph, edge[far]) === 'product');
    return busiest(
      (product.length > 0 ? product : files).map((edge) => fileNode(graph, edge[far], 'outside')),
      maxNeighbours,
    );
  };
  const nodes = distinct([...inside, ...neighbours('to', 'from'), ...neighbours('from', 'to')]);
  const rows = symbols.map((symbol) => rowOf(version, 'definition', symbolNode(version, symbol), symbol));
  if (inside.length > 0 || !graph.file(path))
    return trimScene(nodes, edges, rows, nodes.length + symbols.length - inside.length);
  const itself = fileNode(graph, path, 'focus');
  return trimScene([itself], [], [rowOf(version, 'definition', itself, { path, line: 1 })]);
}

/** Draws an import cycle, in which each file imports the next and the last imports the first. */
export function cycleScene(graph: Graph, loop: readonly string[]): Scene {
  const steps = loop
    .filter((path) => graph.file(path))
    .map((path) => {
      const next = loop[(loop.indexOf(path) + 1) % loop.length] ?? path;
      return {
        path,
        next,
        link: graph.importsIn(path).find(({ targets, typeOnly }) => !typeOnly && targets.includes(next)),
      };
    });
  return trimScene(
    steps.map(({ path }) => fileNode(graph, path)),
    steps.flatMap(({ path, next, link }) => (link ? { from: path, to: next, weight: 1 } : [])),
    steps.flatMap(({ next, link }) =>
      link ? rowOf({ graph, rev: undefined }, 'import', fileNode(graph, next), link) : [],
    ),
  );
}
