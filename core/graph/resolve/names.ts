import type { Binding, ScopeId } from '../facts';
import type { Evaluator } from './evaluate';
import { hasMembers, type Unit } from './unit';
import { type Bindings, either, mapOptions, optionsOf, outsideValue, type Value } from './value';

interface Wanted {
  name: string;
  typesOnly?: boolean;
}

/** The options that can stand where a type is expected. */
function asType(value: Value | undefined): Value | undefined {
  const types = (value ? optionsOf(value) : []).filter((option) =>
    option.kind === 'symbol' ? hasMembers(option.symbol) || option.symbol.kind === 'type' : true,
  );
  return types.length > 0 ? either(types) : undefined;
}

/** What a name means: in a scope, a namespace or a module. */
export class Names {
  readonly #searching = new Set<string>();
  readonly #shared = new Map<string, Value | undefined>();

  constructor(readonly evaluator: Evaluator) {}

  lookUp(unit: Unit, start: ScopeId, wanted: Wanted, given: Bindings | undefined): Value {
    const { types } = this.evaluator;
    for (let id: ScopeId | undefined = start; id !== undefined; id = unit.scope(id).parent) {
      const { owner, extension } = unit.scope(id);
      const ownerKind = unit.facts.symbols[owner ?? -1]?.kind;
      const isBody = extension !== undefined || ownerKind !== undefined;
      const seesMembers = ownerKind === 'module' || id === start || unit.language.implicitThis;
      const found = isBody
        ? (this.#bound(
            unit,
            id,
            wanted,
            given,
            ({ value }) => unit.facts.expressions[value]?.[0] !== 'symbol',
          ) ?? (seesMembers ? this.#inBody(unit, id, types.around(unit, id), wanted, given) : undefined))
        : this.inScope(unit, id, wanted, given, false);
      if (found) return found;
    }
    const global = this.inNamespace(unit, '', wanted) ?? this.inLibrary(unit, wanted);
    return global ?? { kind: 'outside', name: wanted.name, origin: 'undeclared' };
  }

  /** Only what the scope itself binds, which excludes its namespace and its wildcards. */
  own(unit: Unit, id: ScopeId, wanted: Wanted, given?: Bindings): Value | undefined {
    return this.#bound(unit, id, wanted, given, () => true);
  }

  /** With `mayBeOutside`, a wildcard of an outside package answers for every name. */
  inScope(unit: Unit, id: ScopeId, wanted: Wanted, given?: Bindings, mayBeOutside = true): Value | undefined {
    const namespace = this.evaluator.catalog.namespaceOf(unit, id);
    const own = this.own(unit, id, wanted, given);
    const isPrivate =
      own &&
      optionsOf(own).some(
        (option) => option.kind !== 'symbol' || option.symbol.unit !== unit || option.symbol.fact.fileOnly,
      );
    const shared =
      namespace === undefined || isPrivate ? undefined : this.inNamespace(unit, namespace, wanted);
    if (own && shared) return either([own, shared]);
    return own ?? shared ?? this.#inWildcards(unit, id, wanted, given, mayBeOutside);
  }

  inNamespace(from: Unit, namespace: string, wanted: Wanted): Value | undefined {
    const { catalog } = this.evaluator;
    const key = `${from.language.name} ${namespace} ${wanted.name} ${wanted.typesOnly}`;
    if (this.#shared.has(key)) return this.#shared.get(key);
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
    const value = this.narrow(found.length > 0 ? either(found) : undefined, wanted) ?? inner;
    this.#shared.set(key, value);
    return value;
  }

  inLibrary(from: Unit, wanted: Wanted): Value | undefined {
    const library = this.evaluator.catalog.library(from);
    return library && this.own(library, 0, wanted);
  }

  narrow(value: Value | undefined, { typesOnly }: Wanted): Value | undefined {
    return typesOnly ? asType(value) : value;
  }

  #inBody(unit: Unit, id: ScopeId, self: Value, wanted: Wanted, given: Bindings | undefined) {
    const inherited = self.kind === 'instance' ? this.evaluator.types.find(self, wanted.name) : undefined;
    return this.narrow(inherited, wanted) ?? this.inScope(unit, id, wanted, given, false);
  }

  #bound(
    unit: Unit,
    id: ScopeId,
    wanted: Wanted,
    given: Bindings | undefined,
    accepts: (binding: Binding) => boolean,
  ) {
    const values: Value[] = [];
    for (const binding of unit.bindings(id, wanted.name)) {
      const kind = unit.facts.expressions[binding.value]?.[0];
      const isLocal = !binding.alias && kind !== 'symbol' && kind !== 'variable';
      if (!accepts(binding) || (isLocal && wanted.typesOnly)) continue;
      const value = this.evaluator.evaluate(unit, binding.value, given);
      values.push(
        isLocal
          ? mapOptions(value, (option) => (option.kind === 'symbol' ? { ...option, held: true } : option))
          : value,
      );
    }
    return values.length > 0 ? this.narrow(either(values), wanted) : undefined;
  }

  #inWildcards(unit: Unit, id: ScopeId, wanted: Wanted, given: Bindings | undefined, mayBeOutside: boolean) {
    const { wildcards } = unit.scope(id);
    if (!wildcards) return undefined;
    const key = `${unit.id} ${id} ${wanted.name}`;
    if (this.#searching.has(key)) return undefined;
    this.#searching.add(key);
    let fallback: Value | undefined;
    try {
      for (const wildcard of wildcards) {
        const source = this.evaluator.open(this.evaluator.evaluate(unit, wildcard, given));
        const found = this.narrow(this.evaluator.member(source, wanted.name, unit), wanted);
        const kind = found?.kind ?? 'missing';
        if (kind === 'outside' || kind === 'unknown')
          fallback = kind === 'outside' ? (fallback ?? outsideValue) : found;
        else if (kind !== 'missing') return found;
      }
      return mayBeOutside ? fallback : undefined;
    } finally {
      this.#searching.delete(key);
    }
  }
}
