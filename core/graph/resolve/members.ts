import type { Evaluator } from './evaluate';
import { instanceOf } from './types';
import { hasMembers, type Unit } from './unit';
import { either, mapOptions, optionsOf, outsideValue, unknownValue, type Value, type ValueOf } from './value';

const absent = (inModule: boolean): Value => ({ kind: 'missing', inModule });

/** What `value.name` is, for each kind of value. */
export class Members {
  constructor(readonly evaluator: Evaluator) {}

  of(value: Value, name: string, from: Unit): Value {
    if (value.kind !== 'either') return this.#ofOne(value, name, from);
    const all = value.options.map((option) => this.#ofOne(option, name, from));
    const found = all.filter(({ kind }) => kind !== 'missing' && kind !== 'unknown' && kind !== 'outside');
    if (found.length > 0) return either(found);
    return (
      all.find(({ kind }) => kind === 'unknown') ??
      all.find(({ kind }) => kind === 'outside') ??
      all[0] ??
      unknownValue
    );
  }

  module(from: Unit, specifier: string): Value | undefined {
    const { catalog } = this.evaluator;
    const target = from.isLibrary ? 'outside' : catalog.modules(from).resolveModule(specifier, from.path);
    if (target === undefined) return undefined;
    if (target === 'outside') return { kind: 'outside', origin: 'module' };
    if ('namespace' in target) return this.namespace(from, target.namespace);
    const units = target.paths.flatMap((path) => catalog.unitAt(path) ?? []);
    if (units.some(({ parsed }) => parsed.summary.skipped)) return unknownValue;
    return { kind: 'module', units, specifier, from };
  }

  namespace(from: Unit, name: string): Value {
    const isKnown = name === '' || this.evaluator.catalog.hasNamespace(from, name);
    return isKnown ? { kind: 'namespace', name, from } : { kind: 'outside', origin: 'module' };
  }

  list(from: Unit, element: Value): Value {
    const array = this.evaluator.names.inLibrary(from, { name: 'Array', typesOnly: true });
    return this.evaluator.instantiate(array ?? outsideValue, [element], from);
  }

  element(container: Value): Value {
    const { evaluator } = this;
    return mapOptions(container, (value) => {
      if (value.kind === 'tuple') return either(value.items);
      if (value.kind === 'outside') return value.args?.at(-1) ?? value;
      if (value.kind === 'record') {
        const { unit, scope, given } = value;
        const names = unit.scope(scope).bindings.map(({ name }) => name);
        return evaluator.names.own(unit, scope, { name: '[]' }, given) ?? this.#anyOf(value, names, unit);
      }
      if (value.kind !== 'instance') return unknownValue;
      const declared = evaluator.types.find(value, '[]');
      if (declared) return evaluator.open(declared);
      for (const type of evaluator.types.lineage(value)) {
        const isOutside = type.kind === 'outside' || (type.kind === 'instance' && type.symbol.unit.isLibrary);
        if (isOutside && type.args?.length) return type.args.at(-1) ?? unknownValue;
      }
      const { symbol } = value;
      const members = symbol.kind === 'interface' ? evaluator.types.membersOf(symbol) : [];
      const fields = members.flatMap(({ kind, name }) => (kind === 'field' ? name : []));
      return this.#anyOf(value, fields, symbol.unit);
    });
  }

  /** What a table gives for a key that is not known. */
  #anyOf(table: Value, keys: readonly string[], from: Unit): Value {
    return either(keys.map((key) => this.evaluator.open(this.#ofOne(table, key, from))));
  }

  #ofOne(value: Value, name: string, from: Unit): Value {
    const { names } = this.evaluator;
    switch (value.kind) {
      case 'outside': {
        if (value.origin === 'module' && name === 'default') return value;
        const known = value.origin ? names.inLibrary(from, { name }) : undefined;
        return (
          known ?? {
            kind: 'outside',
            name,
            ...(value.args ? { args: value.args } : {}),
            ...(value.origin ? { origin: 'module' } : {}),
          }
        );
      }
      case 'missing':
        return value.inModule ? value : unknownValue;
      case 'module':
        return this.#ofModule(value, name);
      case 'namespace':
        // An outside package may add to the same namespace.
        return (
          names.inNamespace(value.from, value.name, { name }) ??
          (value.name ? absent(true) : { kind: 'outside', name, origin: 'module' })
        );
      case 'symbol': {
        const { symbol } = value;
        if (hasMembers(symbol)) return this.#ofInstance(instanceOf(symbol), name, true);
        // JavaScript gives a function members by assigning to it.
        const assigned = symbol.fact.members && this.evaluator.types.own(instanceOf(symbol), name);
        if (symbol.kind !== 'type') return assigned || outsideValue;
        const aliased = optionsOf(this.evaluator.instantiate(value, [], from));
        return this.of(either(aliased.filter(({ kind }) => kind !== 'symbol')), name, from);
      }
      case 'instance':
        return this.#ofInstance(value, name, false);
      case 'record':
        return (
          names.inScope(value.unit, value.scope, { name }, value.given) ??
          names.own(value.unit, value.scope, { name: '[]' }, value.given) ??
          absent(false)
        );
      case 'tuple':
        return this.of(this.list(from, either(value.items)), name, from);
      case 'function':
        return outsideValue;
      default:
        return unknownValue;
    }
  }

  #ofModule({ units, specifier, from }: ValueOf<'module'>, name: string): Value {
    const { names, catalog } = this.evaluator;
    const found = units.flatMap((unit) => names.inScope(unit, unit.facts.exports, { name }) ?? []);
    // `from . import a` in a package's own file binds the very name that is being looked for.
    if (found.some(({ kind }) => kind !== 'unknown' && kind !== 'outside' && kind !== 'missing'))
      return either(found);
    const inner = catalog.modules(from).submodule?.(specifier, name);
    const submodule = inner === undefined ? undefined : this.module(from, inner);
    if (submodule && submodule.kind !== 'outside') return submodule;
    return found[0] ?? (units.length > 0 ? absent(true) : unknownValue);
  }

  #ofInstance(type: ValueOf<'instance'>, name: string, isStatic: boolean): Value {
    const { types } = this.evaluator;
    const found = types.find(type, name, isStatic);
    if (found) return found;
    for (const ancestor of types.lineage(type)) {
      if (ancestor.kind === 'unknown') return unknownValue;
      const isOutside =
        ancestor.kind === 'outside' || (ancestor.kind === 'instance' && ancestor.symbol.unit.isLibrary);
      if (isOutside) return { kind: 'outside', name, args: ancestor.args ?? [] };
    }
    return absent(false);
  }
}
