import { fileScope } from '../facts';
import { familyOf, type Language, type ModuleResolver } from '../language';
import { enclosingClass } from '../parse/summarize';
import { reachable } from '../reachable';
import { memoize } from './memoize';
import { type IndexTerms, type Sources, type TermKind, termsOf } from './sources';
import { CompilationUnit, type Declaration } from './unit';

export const aliasesIn = ({ parsed }: CompilationUnit, name: string) =>
  parsed.summary.aliases.flatMap(([original, alias]) => (original === name ? alias : []));

/**
 * Looks up files by path and by the names in them, for the resolver. It opens only the files that the index
 * says may match.
 */
export class Catalog {
  readonly #sources: Sources;
  readonly #stubs: ReadonlyMap<Language, CompilationUnit>;
  readonly #found = new Map<string, readonly CompilationUnit[]>();
  opened = 0;

  constructor(sources: Sources) {
    this.#sources = sources;
    this.#stubs = new Map(
      Array.from(sources.stubs, ([language, parsed]) => [
        language,
        CompilationUnit.of({ path: '', hash: '', language, parsed }),
      ]),
    );
  }

  readonly unitAt = memoize((path: string) => {
    const file = this.#sources.open(path);
    if (file) this.opened++;
    return file && CompilationUnit.of(file);
  });

  unitsAt(paths: readonly string[]): CompilationUnit[] {
    return paths.flatMap((path) => this.unitAt(path) ?? []);
  }

  readonly isSource = (path: string) => this.#sources.has(path);

  stubsFor({ language }: CompilationUnit): CompilationUnit | undefined {
    return this.#stubs.get(language);
  }

  modules({ language }: CompilationUnit): ModuleResolver {
    return this.#sources.modules(language);
  }

  unitsWith(kind: TermKind, text: string): readonly CompilationUnit[] {
    return this.#unitsWithAll([[kind, text]]);
  }

  readonly symbolsNamed = memoize((name: string): readonly Declaration[] =>
    this.unitsWith('declared', name).flatMap(({ symbols }) =>
      symbols.filter((symbol) => symbol.name === name),
    ),
  );

  /** As `symbolsNamed`, for a reader that may stop early. It opens one file at a time. */
  *eachSymbolNamed(name: string): Generator<Declaration> {
    for (const { symbols } of this.eachUnitWith([['declared', name]]))
      yield* symbols.filter((symbol) => symbol.name === name);
  }

  /** Returns the files in which a type may have a base of this name, in path order. */
  unitsExtending(name: string): CompilationUnit[] {
    const indirectly = this.#unitsWithAll([
      ['base', ''],
      ['mentioned', name],
    ]);
    return [...this.unitsWith('base', name), ...indirectly].sort((one, other) =>
      one.path < other.path ? -1 : 1,
    );
  }

  /** Returns these names together with every alias of them in any file. */
  withAliases(names: readonly string[]): ReadonlySet<string> {
    return reachable(names, this.#aliasesOf);
  }

  /** Returns the other spellings of a name in the files of case-insensitive languages. */
  inOtherCases(list: 'declared' | 'mentioned', name: string): Set<string> {
    const lower = name.toLowerCase();
    const names = this.unitsWith(`${list}InAnyCase`, lower).flatMap(({ parsed }) => parsed.summary[list]);
    return new Set(names.filter((other) => other !== name && other.toLowerCase() === lower));
  }

  namespaceOf(unit: CompilationUnit, scope: number): string | undefined {
    if (unit.isStub) return undefined;
    const byPath = scope === fileScope ? unit.language.namespaceOf?.(unit.path) : undefined;
    return byPath ?? unit.scope(scope).namespace;
  }

  hasNamespace({ language }: CompilationUnit, name: string): boolean {
    return this.#sources.hasNamespace(`${familyOf(language)} ${name}`);
  }

  unitsOfNamespace({ language }: CompilationUnit, namespace: string): readonly CompilationUnit[] {
    return this.unitsWith('namespace', `${familyOf(language)} ${namespace}`);
  }

  /** Returns the files that contribute to a namespace and that declare this name anywhere. */
  unitsIn({ language }: CompilationUnit, namespace: string, name: string): readonly CompilationUnit[] {
    return this.#unitsWithAll([
      ['namespace', `${familyOf(language)} ${namespace}`],
      ['declared', name],
    ]);
  }

  /** Returns the words that stand in a file for the class around them or its base, as `super` does. */
  relativeNamesIn(path: string): string[] {
    const unit = this.unitAt(path);
    return unit ? aliasesIn(unit, enclosingClass) : [];
  }

  readonly #aliasesOf = memoize((name: string) => [
    ...this.unitsWith('aliased', name).flatMap((unit) => aliasesIn(unit, name)),
    ...this.inOtherCases('mentioned', name),
  ]);

  #unitsWithAll(terms: IndexTerms): readonly CompilationUnit[] {
    let key = '';
    for (const [kind, text] of terms) key += `${kind} ${text}\0`;
    const units = this.#found.get(key) ?? [...this.eachUnitWith(terms)];
    this.#found.set(key, units);
    return units;
  }

  /** Yields the files that have all these terms, in path order. It opens one at a time. */
  *eachUnitWith(terms: IndexTerms): Generator<CompilationUnit> {
    for (const path of this.#sources.candidatesFor(terms)) {
      const unit = this.unitAt(path);
      if (unit && terms.every(([kind, text]) => termsOf[kind](unit).includes(text))) yield unit;
    }
  }
}
