import { fileScope } from '../facts';
import type { Language, Modules, Project } from '../language';
import type { Parsed, Summary } from '../parse/parsed';
import { type Declaration, Unit } from './unit';

interface Namespace {
  units: Unit[];
  /** Filled on first use: for each name, the files of this namespace that declare it. */
  declaring?: Map<string, Unit[]>;
}

function indexBy<Item>(items: readonly Item[], keysOf: (item: Item) => readonly string[]) {
  const index = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const list = index.get(key);
      if (list) list.push(item);
      else index.set(key, [item]);
    }
  }
  return index;
}

/** Finds the few files that bear on a name, from their summaries alone. */
export class Catalog {
  readonly byPath: ReadonlyMap<string, Unit>;
  readonly #libraries: ReadonlyMap<Language, Unit>;
  readonly #modules = new Map<Language, Modules>();
  readonly #indexes = new Map<keyof Summary, Map<string, Unit[]>>();
  readonly #namespaces = new Map<string, Map<string, Namespace>>();
  #aliases: Map<string, [string, string][]> | undefined;

  constructor(
    readonly units: readonly Unit[],
    readonly project: Project,
    libraries: ReadonlyMap<Language, Parsed>,
  ) {
    this.byPath = new Map(units.map((unit) => [unit.path, unit]));
    this.#libraries = new Map(
      Array.from(libraries, ([language, parsed]) => [language, new Unit('', language, parsed, true)]),
    );
  }

  library({ language }: Unit): Unit | undefined {
    return this.#libraries.get(language);
  }

  modules({ language }: Unit): Modules {
    const modules = this.#modules.get(language) ?? language.modules(this.project);
    this.#modules.set(language, modules);
    return modules;
  }

  unitsWith(list: 'declared' | 'mentioned' | 'extended', name: string): readonly Unit[] {
    const index = this.#indexes.get(list) ?? indexBy(this.units, ({ parsed }) => parsed.summary[list]);
    this.#indexes.set(list, index);
    return index.get(name) ?? [];
  }

  symbolsNamed(name: string): Declaration[] {
    return this.unitsWith('declared', name).flatMap(({ symbols }) =>
      symbols.filter((symbol) => symbol.name === name),
    );
  }

  /** These names, and every name that one of them may go by somewhere. */
  spellings(names: readonly string[]): ReadonlySet<string> {
    this.#aliases ??= Map.groupBy(
      this.units.flatMap(({ parsed }) => parsed.summary.aliases),
      ([original]) => original,
    );
    const found = new Set(names);
    for (const name of found) for (const [, alias] of this.#aliases.get(name) ?? []) found.add(alias);
    return found;
  }

  namespaceOf(unit: Unit, scope: number): string | undefined {
    if (unit.isLibrary) return undefined;
    const byPath = scope === fileScope ? this.modules(unit).namespaceOf?.(unit.path) : undefined;
    return byPath ?? unit.scope(scope).namespace;
  }

  hasNamespace(from: Unit, name: string): boolean {
    return this.#namespacesOf(from).has(name);
  }

  /** The files that have a part in a namespace, and declare this name somewhere. */
  unitsIn(from: Unit, namespace: string, name: string): readonly Unit[] {
    const found = this.#namespacesOf(from).get(namespace);
    if (!found) return [];
    found.declaring ??= indexBy(found.units, ({ parsed }) => parsed.summary.declared);
    return found.declaring.get(name) ?? [];
  }

  #namespacesOf({ language }: Unit): Map<string, Namespace> {
    const known = this.#namespaces.get(language.name);
    if (known) return known;
    const family = this.units.filter((unit) => unit.language.name === language.name);
    const members = indexBy(family, (unit) => {
      const byPath = this.modules(unit).namespaceOf?.(unit.path);
      return [...new Set(unit.parsed.summary.namespaces.concat(byPath ?? []))];
    });
    const namespaces = new Map<string, Namespace>(Array.from(members, ([name, units]) => [name, { units }]));
    for (const name of members.keys()) {
      for (let end = name.indexOf('.'); end > 0; end = name.indexOf('.', end + 1))
        if (!namespaces.has(name.slice(0, end))) namespaces.set(name.slice(0, end), { units: [] });
    }
    this.#namespaces.set(language.name, namespaces);
    return namespaces;
  }
}
