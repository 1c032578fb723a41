import { type Binding, type ScopeId, unknown } from '../facts';
import type { Language } from '../language';
import type { Evaluator, NameQuery, Names } from './evaluator';
import { memoize } from './memoize';
import { type CompilationUnit, hasMembers } from './unit';
import {
  externalValue,
  mapOptions,
  optionsOf,
  type Substitution,
  union,
  unknownValue,
  type Value,
} from './value';

/** Keeps the options of a value that are valid where a type is expected. */
function asType(value: Value | undefined): Value | undefined {
  if (!value) return undefined;
  const types = optionsOf(value).filter((option) =>
    option.kind === 'symbol' ? hasMembers(option.symbol) || option.symbol.kind === 'type' : true,
  );
  return types.length > 0 ? union(types) : undefined;
}

export class NameResolver implements Names {
  readonly #searching = new Set<string>();
  /** What was found in each namespace of each language, by name. */
  readonly #shared = memoize((_: Language) =>
    memoize((_: string) => ({
      types: new Map<string, Value | undefined>(),
      all: new Map<string, Value | undefined>(),
    })),
  );

  constructor(readonly evaluator: Evaluator) {}

  lookUp(
    unit: CompilationUnit,
    start: ScopeId,
    wanted: NameQuery,
    substitution: Substitution | undefined,
  ): Value {
    const { types } = this.evaluator;
    for (let id: ScopeId | undefined = start; id !== undefined; id = unit.scope(id).parent) {
      const { owner, extension } = unit.scope(id);
      const ownerKind = owner === undefined ? undefined : unit.symbols[owner]?.kind;
      const isBody = extension !== undefined || ownerKind !== undefined;
      const seesMembers =
        ownerKind === 'module' || ownerKind === 'enum' || id === start || unit.language.implicitThis;
      const found = isBody
        ? (this.#bound(
            unit,
            id,
            wanted,
            substitution,
            ({ value }) => unit.facts.expressions.at(value)?.[0] !== 'symbol',
          ) ??
          (seesMembers
            ? this.#inBody(unit, id, types.enclosingType(unit, id), wanted, substitution)
            : undefined))
        : this.inScope(unit, id, wanted, substitution, false);
      if (found) return found;
    }
    const global = this.inNamespace(unit, '', wanted) ?? this.inStubs(unit, wanted);
    return global ?? { kind: 'external', name: wanted.name, origin: 'undeclared' };
  }

  own(unit: CompilationUnit, id: ScopeId, wanted: NameQuery, substitution?: Substitution): Value | undefined {
    return this.#bound(unit, id, wanted, substitution, () => true);
  }

  inScope(
    unit: CompilationUnit,
    id: ScopeId,
    wanted: NameQuery,
    substitution?: Substitution,
    mayBeExternal = true,
  ): Value | undefined {
    const namespace = this.evaluator.catalog.namespaceOf(unit, id);
    const own = this.own(unit, id, wanted, substitution);
    const isPrivate =
      own &&
      optionsOf(own).some(
        (option) => option.kind !== 'symbol' || option.symbol.unit !== unit || option.symbol.fact.fileOnly,
      );
    const shared =
      namespace === undefined || isPrivate ? undefined : this.inNamespace(unit, namespace, wanted);
    if (own && shared) return union([own, shared]);
    return own ?? shared ?? this.#inWildcards(unit, id, wanted, substitution, mayBeExternal);
  }

  inNamespace(from: CompilationUnit, namespace: string, wanted: NameQuery): Value | undefined {
    const { catalog } = this.evaluator;
    const known = this.#shared(from.language)(namespace)[wanted.typesOnly ? 'types' : 'all'];
    if (known.has(wanted.name)) return known.get(wanted.name);
    const found = catalog
      .unitsIn(from, namespace, wanted.name)
      .flatMap((unit) =>
        unit.symbols
          .filter(
            ({ name, fact }) =>
              name === wanted.name && !fact.fileOnly && catalog.namespaceOf(unit, fact.scope) === namespace,
          )
          .map((symbol): Value => ({ kind: 'symbol', symbol })),
      );
    const name = namespace ? `${namespace}.${wanted.name}` : wanted.name;
    const inner: Value | undefined = catalog.hasNamespace(from, name)
      ? { kind: 'namespace', name, from }
      : undefined;
    const value = this.#narrow(found.length > 0 ? union(found) : undefined, wanted) ?? inner;
    known.set(wanted.name, value);
    return value;
  }

  inStubs(from: CompilationUnit, wanted: NameQuery): Value | undefined {
    const stubs = this.evaluator.catalog.stubsFor(from);
    return stubs && this.own(stubs, 0, wanted);
  }

  #narrow(value: Value | undefined, { typesOnly }: NameQuery): Value | undefined {
    return typesOnly ? asType(value) : value;
  }

  #inBody(
    unit: CompilationUnit,
    id: ScopeId,
    self: Value,
    wanted: NameQuery,
    substitution: Substitution | undefined,
  ) {
    const inherited = self.kind === 'instance' ? this.evaluator.types.find(self, wanted.name) : undefined;
    return this.#narrow(inherited, wanted) ?? this.inScope(unit, id, wanted, substitution, false);
  }

  #bound(
    unit: CompilationUnit,
    id: ScopeId,
    wanted: NameQuery,
    substitution: Substitution | undefined,
    accepts: (binding: Binding) => boolean,
  ) {
    const bindings = unit.bindings(id, wanted.name);
    if (bindings.length === 0) return undefined;
    const values: Value[] = [];
    for (const binding of bindings) {
      const kind = unit.facts.expressions.at(binding.value)?.[0];
      const isLocal = !binding.alias && kind !== 'symbol' && kind !== 'variable' && kind !== 'accessor';
      if (!accepts(binding) || (isLocal && wanted.typesOnly)) continue;
      const value = this.evaluator.evaluate(unit, binding.value, substitution);
      values.push(
        isLocal
          ? mapOptions(value, (option) =>
              option.kind === 'symbol' ? { ...option, viaVariable: true } : option,
            )
          : value,
      );
    }
    return values.length > 0 ? this.#narrow(union(values), wanted) : undefined;
  }

  #inWildcards(
    unit: CompilationUnit,
    id: ScopeId,
    wanted: NameQuery,
    substitution: Substitution | undefined,
    mayBeExternal: boolean,
  ) {
    const { wildcards } = unit.scope(id);
    if (!wildcards) return undefined;
    const key = `${unit.id} ${id} ${wanted.name}`;
    if (this.#searching.has(key)) {
      this.evaluator.cutSearches++;
      return mayBeExternal && wildcards.includes(unknown) ? unknownValue : undefined;
    }
    this.#searching.add(key);
    let fallback: Value | undefined;
    try {
      for (const wildcard of wildcards) {
        const source = this.evaluator.dereference(this.evaluator.evaluate(unit, wildcard, substitution));
        const found = this.#narrow(this.evaluator.member(source, wanted.name, unit), wanted);
        const kind = found?.kind ?? 'missing';
        if (kind === 'external' || kind === 'unknown')
          fallback = kind === 'external' ? (fallback ?? externalValue) : found;
        else if (kind !== 'missing') return found;
      }
      return mayBeExternal ? fallback : undefined;
    } finally {
      this.#searching.delete(key);
    }
  }
}
