import type { CodeLocation } from '../../schemas/graph';
import type { Package } from '../../schemas/overview';
import { baseName, foldersOf, isWithin, parentFolder } from '../../schemas/paths';
import { isHelper, type ProductFile, weightOfSymbol } from './product-files';

export interface ModuleOutline {
  path: string;
  /** The paths of its files, the most important first. */
  paths: string[];
  start: CodeLocation;
  /** The symbol whose comment can describe it: one that has its name, is much of it, or is a small module's main type. */
  speaker?: CodeLocation & { name: string };
  mainSymbols: string[];
  folders: string[];
  uses: string[];
}

const limits = {
  modules: 16,
  symbols: 3,
  uses: 3,
  folders: 8,
  filesOfFlatFolder: 40,
  filesOfSmallModule: 12,
};

const smallestShare = 0.003;

const linesOf = (files: readonly ProductFile[]) => files.reduce((sum, { lines }) => sum + lines, 0);

/** Returns the deepest folder that holds all of these files. */
function commonFolder(files: readonly ProductFile[]): string {
  return (
    foldersOf(files[0]?.path ?? '').findLast((folder) => files.every(({ path }) => isWithin(path, folder))) ??
    ''
  );
}

/** Splits a folder into its subfolders. The files directly in it stay together, unless `byFile` is set and they are most of a small one. */
function split(files: readonly ProductFile[], byFile: boolean): Map<string, ProductFile[]> {
  const folder = commonFolder(files);
  const direct = files.filter(({ path }) => parentFolder(path) === folder);
  const isFlat =
    byFile &&
    direct.length <= limits.filesOfFlatFolder &&
    (linesOf(direct) > linesOf(files) / 2 || files.length <= limits.modules);
  return Map.groupBy(files, ({ path }) => {
    const end = path.indexOf('/', folder ? folder.length + 1 : 0);
    return end < 0 ? (isFlat ? path : folder) : path.slice(0, end);
  });
}

/**
 * Groups files into modules. A package of a monorepo is one. Any group that holds much of the code is then split by
 * its folders, down to single files in a project that has few folders.
 */
function groupFiles(files: readonly ProductFile[], packages: readonly Package[]): Map<string, ProductFile[]> {
  const roots = new Set(packages.map(({ folder }) => folder));
  const groups = Map.groupBy(
    files,
    ({ path }) => foldersOf(path).findLast((folder) => roots.has(folder)) ?? '',
  );
  const total = linesOf(files);
  const settled = new Set<ProductFile[]>();
  for (;;) {
    const [largest] = [...groups]
      .filter(([, own]) => !settled.has(own))
      .sort(([, one], [, other]) => linesOf(other) - linesOf(one));
    const share = largest ? linesOf(largest[1]) / total : 0;
    if (!largest || share < (groups.size < 6 ? 0.25 : 0.45)) break;
    const [path, own] = largest;
    const parts = split(own, share > 0.7 || groups.size < 3);
    const isWhole = parts.size < 2 || (path !== '' && roots.has(path) && share < 0.5);
    if (isWhole) settled.add(own);
    else
      for (const [name, part] of groups.delete(path) ? parts : [])
        groups.set(name, [...(groups.get(name) ?? []), ...part]);
  }
  const rest = groups.get('') ?? [];
  const [largest] = rest.toSorted((one, other) => other.lines - one.lines);
  // What is left over is named after the folder that holds nearly all of it, if one does.
  for (const folder of foldersOf(largest?.path ?? '').reverse()) {
    const inside = rest.filter(({ path }) => isWithin(path, folder));
    if (groups.has(folder) || linesOf(inside) < 0.95 * linesOf(rest)) continue;
    groups.delete('');
    return groups.set(folder, inside);
  }
  return groups;
}

/** Says how much a file matters to a reader: it is large, it ties others together, and others depend on it. */
export function weightOfFile({ lines, users, uses }: ProductFile): number {
  return Math.log1p(lines) ** 2 * (1 + Math.log1p(users)) * (1 + Math.log1p(uses.size));
}

function outlineOf(
  path: string,
  own: readonly ProductFile[],
  uses: ReadonlyMap<string, number>,
): ModuleOutline {
  const paths = own
    .toSorted((one, other) => weightOfFile(other) - weightOfFile(one))
    .map((file) => file.path);
  const weightOf = (symbol: ProductFile['symbols'][number]) =>
    weightOfSymbol(symbol) * (symbol.isPublic ? 1 : 0.5);
  const symbols = own
    .flatMap((file) => file.symbols)
    .filter(({ kind }) => kind !== 'module')
    .sort((one, other) => weightOf(other) - weightOf(one));
  const plain = (name: string) => name.replace(/.*\/|s?(?:\.\w+)?$|[_-]/g, '').toLowerCase();
  const isType = ({ kind }: CodeLocation & { kind: string }) => kind === 'class' || kind === 'interface';
  const speaker =
    symbols.find((symbol) => symbol.kind !== 'type' && plain(symbol.name) === plain(path)) ??
    symbols
      .slice(0, 1)
      .find(
        (symbol) =>
          symbol.lines >= 0.3 * linesOf(own) || (isType(symbol) && own.length <= limits.filesOfSmallModule),
      );
  const folder = commonFolder(own);
  const parts = [...split(own, false)]
    .filter(([part]) => part !== folder)
    .sort(([, one], [, other]) => linesOf(other) - linesOf(one));
  const [main] = symbols;
  return {
    path,
    paths,
    start: { path: main?.path ?? paths[0] ?? path, line: main?.line ?? 1 },
    ...(speaker && { speaker: { name: speaker.name, path: speaker.path, line: speaker.line } }),
    folders: parts.length < 3 ? [] : parts.slice(0, limits.folders).map(([part]) => baseName(part)),
    mainSymbols: [...new Set(symbols.map(({ name }) => name))].slice(0, limits.symbols),
    uses: [...uses]
      .filter(([, symbols]) => symbols > 0)
      .sort(([, one], [, other]) => other - one)
      .slice(0, limits.uses)
      .map(([name]) => name || '.'),
  };
}

/** Finds the main modules, by their size and by how much of the rest uses them. */
export function findModules(files: readonly ProductFile[], packages: readonly Package[]) {
  const groups = groupFiles(files, packages);
  const moduleOf = new Map(
    [...groups].flatMap(([name, own]) => own.map(({ path }) => [path, name] as const)),
  );
  const userCounts = new Map<string, number>();
  const outlines = Array.from(groups, ([path, own]) => {
    const uses = new Map<string, number>();
    for (const file of own) {
      const byModule = Map.groupBy(file.uses, ([target]) => moduleOf.get(target));
      for (const [other, targets] of byModule) {
        if (other === undefined || other === path) continue;
        uses.set(
          other,
          targets.reduce((sum, [, symbols]) => sum + symbols, uses.get(other) ?? 0),
        );
        userCounts.set(other, (userCounts.get(other) ?? 0) + 1);
      }
    }
    return { path, own, uses };
  });
  const weightOf = ({ path, own }: (typeof outlines)[number]) =>
    linesOf(own) * (1 + Math.log1p(userCounts.get(path) ?? 0)) * (isHelper(path) ? 0.3 : 1);
  const fewestLines = smallestShare * linesOf(files);
  const modules = outlines
    .filter(({ own }) => linesOf(own) >= fewestLines)
    .sort((one, other) => weightOf(other) - weightOf(one))
    .slice(0, limits.modules)
    .map(({ path, own, uses }) => outlineOf(path || '.', own, uses));
  return { modules, totalModules: groups.size };
}
