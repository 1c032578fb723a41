import { fileScope } from '../facts';
import type { Language, Modules } from '../language';
import { remember } from './memoize';
import { type Sources, type TermKind, type Terms, termsOf } from './sources';
import { type Declaration, Unit } from './unit';

/** Finds the few files that bear on a name, and opens no other. */
export class Catalog {
  readonly #sources: Sources;
  readonly #libraries: ReadonlyMap<Language, Unit>;
  readonly #modules: (language: Language) => Modules;
  readonly #found = new Map<string, readonly Unit[]>();

  constructor(sources: Sources) {
    this.#sources = sources;
    this.#modules = remember((language) => language.modules(sources.project));
    this.#libraries = new Map(
      Array.from(sources.libraries, ([language, parsed]) => [
        language,
        new Unit({ path: '', hash: '', language, parsed }, true),
      ]),
    );
  }

  readonly unitAt = remember((path: string) => {
    const file = this.#sources.open(path);
    return file && new Unit(file);
  });

  readonly isSource = (path: string) => this.#sources.has(path);

  library({ language }: Unit): Unit | undefined {
    return this.#libraries.get(language);
  }

  modules({ language }: Unit): Modules {
    return this.#modules(language);
  }

  unitsWith(kind: TermKind, text: string): readonly Unit[] {
    return this.#unitsWithAll([[kind, text]]);
  }

  symbolsNamed(name: string): Declaration[] {
    return this.unitsWith('declared', name).flatMap(({ symbols }) =>
      symbols.filter((symbol) => symbol.name === name),
    );
  }

  /** These names, and every name that one of them may go by somewhere. */
  spellings(names: readonly string[]): ReadonlySet<string> {
    const found = new Set(names);
    for (const name of found) for (const alias of this.#aliasesOf(name)) found.add(alias);
    return found;
  }

  /** How else the files of a language that ignores letter case write this name. */
  inOtherCases(list: 'declared' | 'mentioned', name: string): Set<string> {
    const lower = name.toLowerCase();
    const names = this.unitsWith(`${list}InAnyCase`, lower).flatMap(({ parsed }) => parsed.summary[list]);
    return new Set(names.filter((other) => other !== name && other.toLowerCase() === lower));
  }

  namespaceOf(unit: Unit, scope: number): string | undefined {
    if (unit.isLibrary) return undefined;
    const byPath = scope === fileScope ? unit.language.namespaceOf?.(unit.path) : undefined;
    return byPath ?? unit.scope(scope).namespace;
  }

  hasNamespace({ language }: Unit, name: string): boolean {
    return this.#hasAnyWithin(`${language.name} ${name}`);
  }

  /** The files that have a part in a namespace, and declare this name somewhere. */
  unitsIn({ language }: Unit, namespace: string, name: string): readonly Unit[] {
    return this.#unitsWithAll([
      ['namespace', `${language.name} ${namespace}`],
      ['declared', name],
    ]);
  }

  readonly #aliasesOf = remember((name: string) => [
    ...this.unitsWith('aliased', name).flatMap(({ parsed }) =>
      parsed.summary.aliases.flatMap(([original, alias]) => (original === name ? alias : [])),
    ),
    ...this.inOtherCases('mentioned', name),
  ]);

  readonly #hasAnyWithin = remember((text: string) => !this.#search([['within', text]]).next().done);

  #unitsWithAll(terms: Terms): readonly Unit[] {
    const key = terms.join('\0');
    const units = this.#found.get(key) ?? [...this.#search(terms)];
    this.#found.set(key, units);
    return units;
  }

  *#search(terms: Terms): Generator<Unit> {
    for (const path of this.#sources.mayHave(terms)) {
      const unit = this.unitAt(path);
      if (unit && terms.every(([kind, text]) => termsOf[kind](unit).includes(text))) yield unit;
    }
  }
}
