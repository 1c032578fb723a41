import { posix } from 'node:path';
import type { GraphSymbol } from '../graph';
import { isCallable, isType } from '../queries/symbols';

export type Category = 'type' | 'function' | 'value';

export function categoryOf(symbol: GraphSymbol): Category {
  return isType(symbol) ? 'type' : isCallable(symbol) ? 'function' : 'value';
}

/** A nested type counts as the outermost one, whose members it travels with. */
function routeOf(...ends: GraphSymbol[]): string {
  return ends.map(({ path, container }) => `${path} ${container?.split('.')[0]}`).join('\0');
}

/** Which old symbol became which new one, as far as that is known. */
export class Pairs {
  readonly #successors = new Map<GraphSymbol, GraphSymbol>();
  readonly #predecessors = new Map<GraphSymbol, GraphSymbol>();
  /** The new name of each renamed type, by its folder and old name. */
  readonly #typeNames = new Map<string, string>();
  /** How many members went from one holder to another, by `routeOf`. */
  readonly #routes = new Map<string, number>();
  /** Further pairs, where several symbols were joined into one or one was copied to several places. */
  readonly copies: [old: GraphSymbol, now: GraphSymbol][] = [];

  /** `newPaths` has the new path of each renamed file. */
  constructor(readonly newPaths: ReadonlyMap<string, string>) {}

  add(old: GraphSymbol, now: GraphSymbol): void {
    this.#successors.set(old, now);
    this.#predecessors.set(now, old);
    this.#routes.set(routeOf(old, now), this.companionsOf(old, now) + 1);
    if (isType(old) && old.name !== now.name)
      this.#typeNames.set(`${posix.dirname(old.path)} ${old.name}`, now.name);
  }

  remove(old: GraphSymbol): void {
    const now = this.#successors.get(old);
    this.#successors.delete(old);
    if (now) this.#predecessors.delete(now);
  }

  successorOf(old: GraphSymbol | undefined): GraphSymbol | undefined {
    return old && this.#successors.get(old);
  }

  predecessorOf(now: GraphSymbol | undefined): GraphSymbol | undefined {
    return now && this.#predecessors.get(now);
  }

  entries(): [old: GraphSymbol, now: GraphSymbol][] {
    return [...this.#successors];
  }

  /** Names the place in which an old symbol would be now if it had not moved, or `undefined` if that is gone. */
  placeOfOld({ parent, path, container }: GraphSymbol): string | undefined {
    if (parent) return this.successorOf(parent)?.id;
    // A method in Go or Rust is written outside its type, and only names it.
    const type = this.#typeNames.get(`${posix.dirname(path)} ${container}`) ?? container;
    return `${this.newPaths.get(path) ?? path} ${type ?? ''}`;
  }

  placeOfNew({ parent, path, container }: GraphSymbol): string {
    return parent?.id ?? `${path} ${container ?? ''}`;
  }

  /** Counts the symbols that are known to have gone the same way, from the one's holder to the other's. */
  companionsOf(old: GraphSymbol, now: GraphSymbol): number {
    return this.#routes.get(routeOf(old, now)) ?? 0;
  }

  /** Whether two symbols are in one file, which may have been renamed. */
  isInSameFile(old: GraphSymbol, now: GraphSymbol): boolean {
    return old.path === now.path || this.newPaths.get(old.path) === now.path;
  }

  isInPlace(old: GraphSymbol, now: GraphSymbol): boolean {
    return this.placeOfOld(old) === this.placeOfNew(now);
  }
}
