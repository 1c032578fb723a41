import type { SymbolInfo } from '../../schemas/graph';
import { toSymbolInfo } from '../queries/results';
import { reachable } from '../reachable';
import { hashOfName, type SymbolDigest } from '../survey/digest';
import type { Survey } from '../survey/survey';

/** A symbol, with the numbers by which it is ranked. */
export interface RankedSymbol extends SymbolInfo {
  lines: number;
  users: number;
  files: number;
}

export interface ProductFile {
  path: string;
  /** The last line of its last symbol. */
  lines: number;
  /** The other product files that it uses or imports, with the number of their symbols that it uses. */
  uses: Map<string, number>;
  /** The number of product files that use it. */
  users: number;
  /** Its symbols that other packages may use, and its most used one. */
  symbols: (RankedSymbol & { isPublic: boolean })[];
}

/** The product's files, as the overview sees them. */
export interface Product {
  files: Map<string, ProductFile>;
  entries: SymbolInfo[];
  otherEntries: number;
  central: RankedSymbol[];
  /** Estimates how many tests and examples use a name. A name that many symbols have counts for less. */
  outsideUsers(name: string): number;
  tests: string[];
}

const centralCount = 15;

const isLandmark = ({ kind, runs }: SymbolDigest) =>
  kind === 'class' ||
  kind === 'interface' ||
  kind === 'function' ||
  kind === 'method' ||
  (runs && kind !== 'constructor');

const byUse = (one: RankedSymbol, other: RankedSymbol) => other.files - one.files || other.users - one.users;

/** Says how much of a file or a module a symbol stands for: it is large, and used from many files. */
export const weightOfSymbol = ({ lines, files }: RankedSymbol) => Math.log1p(lines) * (1 + Math.log1p(files));

export function readProduct(survey: Survey): Product {
  const files = new Map<string, ProductFile>();
  const [entries, scripts]: [SymbolInfo[], SymbolInfo[]] = [[], []];
  const imported = new Set<string>();
  const [mentions, declarations] = [new Map<number, number>(), new Map<number, number>()];
  const count = (counts: Map<number, number>, name: number) => counts.set(name, (counts.get(name) ?? 0) + 1);
  const tests: string[] = [];
  let central: RankedSymbol[] = [];
  for (const digest of survey.files()) {
    const { path, role, symbols, imports } = digest;
    const starts = symbols.filter(({ entry }) => entry).map((symbol) => toSymbolInfo({ ...symbol, path }));
    entries.push(...starts);
    if (digest.mayBeScript && starts.length === 0)
      scripts.push({ name: path.slice(path.lastIndexOf('/') + 1), kind: 'file', path, line: 1 });
    for (const target of imports) imported.add(target);
    if (role === 'test' || role === 'example') {
      for (const name of digest.mentions) count(mentions, name);
      if (role === 'test') tests.push(path);
    }
    if (role !== 'product') continue;
    for (const { name } of symbols) count(declarations, hashOfName(name));
    const ranked = symbols.map((symbol) => ({
      symbol,
      info: {
        ...toSymbolInfo({ ...symbol, path }),
        ...survey.usageOf(path, symbol),
        lines: symbol.endLine - symbol.startLine + 1,
        isPublic: symbol.isPublic === true,
      },
    }));
    const landmarks = ranked.filter(({ symbol }) => isLandmark(symbol)).map(({ info }) => info);
    central = [...central, ...landmarks.filter(({ files }) => files > 0)].sort(byUse).slice(0, centralCount);
    const [main] = landmarks
      .filter(({ kind }) => kind !== 'method')
      .sort((one, other) => weightOfSymbol(other) - weightOfSymbol(one));
    files.set(path, {
      path,
      lines: symbols.reduce((last, { endLine }) => Math.max(last, endLine), 1),
      uses: new Map([
        ...imports.map((target) => [target, 0] as const),
        ...digest.uses.map(([target, { length }]) => [target, length] as const),
      ]),
      users: 0,
      symbols: ranked.map(({ info }) => info).filter((info) => info.isPublic || info === main),
    });
  }
  for (const { path, uses } of files.values()) {
    for (const target of uses.keys()) {
      const used = target === path ? undefined : files.get(target);
      if (used) used.users++;
      else uses.delete(target);
    }
  }
  const starts = [...entries, ...scripts.filter(({ path }) => !imported.has(path))];
  const own = starts.filter(({ path }) => files.has(path));
  return {
    files,
    entries: own,
    otherEntries: starts.length - own.length,
    central,
    tests,
    outsideUsers: (name) => (mentions.get(hashOfName(name)) ?? 0) / (declarations.get(hashOfName(name)) ?? 1),
  };
}

/** Returns a file with all that it uses, directly or not. */
export function reachedFrom(path: string, files: ReadonlyMap<string, ProductFile>): Set<string> {
  return reachable([path], (one) => files.get(one)?.uses.keys() ?? []);
}

const toolingPath =
  /^(?:\.[^/]+|scripts?|tools?|tooling|build|buildSrc|build-logic|ci|hack|support|website|site|fuzz|xtask|eslint-rules|perf[^/]*|[^/]+-private|[^/]*-docs)\/|^(?:[^/]+\.(?:config|conf|gradle)\.\w+|\.[^/]+|setup\.py|noxfile\.py|build\.rs)$|\.gradle\.kts$/;

/** Checks for code that builds or documents the project, and is no part of what it ships. */
export const isTooling = (path: string) => toolingPath.test(path);

/** Returns a test for the files that a project ships. If nearly all of its code looks like tooling, that is the project. */
export function shippedAmong(paths: readonly string[]): (path: string) => boolean {
  const isAllTooling = paths.filter((path) => !isTooling(path)).length <= paths.length / 10;
  return (path) => isAllTooling || !isTooling(path);
}

export function shippedFiles({ files }: Product): ProductFile[] {
  const isShipped = shippedAmong([...files.keys()]);
  return [...files.values()].filter(({ path }) => isShipped(path));
}

const helperName =
  /(?:^|[/_.-])(?:utils?|helpers?|constants|errors?|exceptions|compat|i18n|locales?|types)(?:[/_.-]|$)|Utils?\.|\.d\.ts$/;

/** Checks for a file or a folder of utilities, constants or translations, which explains little of a project. */
export const isHelper = (path: string) => helperName.test(path);
