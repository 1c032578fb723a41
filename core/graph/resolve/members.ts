import { delegateKey } from '../facts';
import type { Evaluator } from './evaluator';
import { instanceOf } from './types';
import { type CompilationUnit, type Declaration, hasMembers, isWhole } from './unit';
import {
  externalValue,
  mapOptions,
  optionsOf,
  symbolsOf,
  union,
  unknownValue,
  type Value,
  type ValueOf,
} from './value';

const maxDelegations = 4;

const missing = (inModule: boolean): Value => ({ kind: 'missing', inModule });

const isFound = ({ kind }: Value) => kind !== 'missing' && kind !== 'unknown' && kind !== 'external';

/** Resolves `value.name` for each kind of value. */
export class MemberResolver {
  #delegations = 0;

  constructor(readonly evaluator: Evaluator) {}

  of(value: Value, name: string, from: CompilationUnit): Value {
    if (value.kind !== 'union') return this.#ofOne(value, name, from);
    const all = value.options.map((option) => this.#ofOne(option, name, from));
    const found = all.filter(isFound);
    if (found.length > 0) return union(found);
    return (
      all.find(({ kind }) => kind === 'unknown') ??
      all.find(({ kind }) => kind === 'external') ??
      all[0] ??
      unknownValue
    );
  }

  module(from: CompilationUnit, specifier: string): Value | undefined {
    const { catalog } = this.evaluator;
    const target = from.isStub ? 'external' : catalog.modules(from).resolveModule(specifier, from.path);
    if (target === undefined) return undefined;
    if (target === 'external') return { kind: 'external', origin: 'module' };
    if ('namespace' in target) return this.namespace(from, target.namespace);
    const paths = target.paths.filter(catalog.isSource);
    const isSkipped = (path: string) => catalog.unitAt(path)?.parsed.summary.skipped;
    return paths.length > 0 && paths.every(isSkipped)
      ? unknownValue
      : { kind: 'module', paths, specifier, from };
  }

  namespace(from: CompilationUnit, name: string): Value {
    const isKnown = name === '' || this.evaluator.catalog.hasNamespace(from, name);
    return isKnown ? { kind: 'namespace', name, from } : { kind: 'external', origin: 'module' };
  }

  list(from: CompilationUnit, element: Value): Value {
    const array = this.evaluator.names.inStubs(from, { name: 'Array', typesOnly: true });
    return this.evaluator.instantiate(array ?? externalValue, [element], from);
  }

  element(container: Value): Value {
    const { evaluator } = this;
    return mapOptions(container, (value) => {
      if (value.kind === 'tuple') return union(value.items);
      if (value.kind === 'external') return value.args?.at(-1) ?? value;
      if (value.kind === 'record') {
        const { unit, scope, substitution } = value;
        const names = unit.scope(scope).bindings.map(({ name }) => name);
        return (
          evaluator.names.own(unit, scope, { name: '[]' }, substitution) ?? this.#anyOf(value, names, unit)
        );
      }
      if (value.kind !== 'instance') return unknownValue;
      const declared = evaluator.types.find(value, '[]');
      if (declared) return evaluator.dereference(declared);
      for (const type of evaluator.types.linearize(value)) {
        const isExternal = type.kind === 'external' || (type.kind === 'instance' && type.symbol.unit.isStub);
        if (isExternal && type.args?.length) return type.args.at(-1) ?? unknownValue;
      }
      const { symbol } = value;
      const members = symbol.kind === 'interface' ? evaluator.types.membersOf(symbol) : [];
      const fields = members.flatMap(({ kind, name }) => (kind === 'field' ? name : []));
      return this.#anyOf(value, fields, symbol.unit);
    });
  }

  /** Returns the result of indexing an object with an unknown key, which is the union of its members. */
  #anyOf(table: Value, keys: readonly string[], from: CompilationUnit): Value {
    return union(keys.map((key) => this.evaluator.dereference(this.#ofOne(table, key, from))));
  }

  #ofOne(value: Value, name: string, from: CompilationUnit): Value {
    const { names } = this.evaluator;
    switch (value.kind) {
      case 'external': {
        if (value.origin === 'module' && name === 'default') return value;
        const known = value.origin ? names.inStubs(from, { name }) : this.#universal(value, name, from);
        return (
          known ?? {
            kind: 'external',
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
        return names.inNamespace(value.from, value.name, { name }) ?? this.#notInNamespace(value, name);
      case 'symbol': {
        const { symbol } = value;
        if (hasMembers(symbol)) return this.#ofInstance(instanceOf(symbol), name, true);
        if (symbol.fact.decorated) return this.#ofDecorated(symbol, name, from);
        // In JavaScript, a function gets members by assignment.
        const assigned = symbol.fact.members && this.evaluator.types.own(instanceOf(symbol), name);
        if (symbol.kind !== 'type') return assigned || externalValue;
        const aliased = optionsOf(this.evaluator.instantiate(value, [], from));
        return this.of(union(aliased.filter(({ kind }) => kind !== 'symbol')), name, from);
      }
      case 'instance':
        return this.#ofInstance(value, name, false);
      case 'record':
        return (
          names.inScope(value.unit, value.scope, { name }, value.substitution) ??
          names.own(value.unit, value.scope, { name: '[]' }, value.substitution) ??
          this.#universal(value, name, from) ??
          (value.unit.isStub ? externalValue : missing(false))
        );
      case 'tuple':
        return this.of(this.list(from, union(value.items)), name, from);
      case 'function':
        return externalValue;
      default:
        return unknownValue;
    }
  }

  /** A decorator may return anything, so a member that is not found on its result is not missing. */
  #ofDecorated({ unit, fact }: Declaration, name: string, from: CompilationUnit): Value {
    const results = optionsOf(this.evaluator.dereference(this.evaluator.evaluate(unit, fact.decorated ?? 0)));
    const found = this.of(union(results.filter(({ kind }) => kind === 'instance')), name, from);
    return found.kind === 'symbol' || found.kind === 'union' ? found : externalValue;
  }

  #ofModule({ paths, specifier, from }: ValueOf<'module'>, name: string): Value {
    const { names, catalog } = this.evaluator;
    const findIn = (unit: CompilationUnit) => names.inScope(unit, unit.facts.exports, { name }) ?? [];
    // The files of a Go package share one namespace, so only those that declare the name need to be opened.
    const namespace = paths[0] && from.language.namespaceOf?.(paths[0]);
    const declaring = namespace ? catalog.unitsIn(from, namespace, name) : [];
    const declared = declaring.filter(({ path }) => paths.includes(path)).flatMap(findIn);
    if (declared.some(isFound)) return union(declared);
    const units = catalog.unitsAt(paths);
    const found = units.flatMap(findIn);
    // In a package's `__init__.py`, `from . import a` binds the name being looked up, so an unresolved result
    // falls through to the submodule.
    if (found.some(isFound)) return union(found);
    const inner = catalog.modules(from).submodule?.(specifier, name);
    const submodule = inner === undefined ? undefined : this.module(from, inner);
    if (submodule && submodule.kind !== 'external') return submodule;
    return found[0] ?? (units.length > 0 && units.every(isWhole) ? missing(true) : unknownValue);
  }

  /** An external package may add to the global namespace, and to one that only holds other namespaces. */
  #notInNamespace({ from, name: namespace }: ValueOf<'namespace'>, name: string): Value {
    const units = namespace ? this.evaluator.catalog.unitsOfNamespace(from, namespace) : [];
    if (units.length === 0) return { kind: 'external', name, origin: 'module' };
    const isComplete = units.every(isWhole) && !this.evaluator.catalog.modules(from).generatesCode;
    return isComplete ? missing(true) : unknownValue;
  }

  #universal(receiver: Value, name: string, from: CompilationUnit): Value | undefined {
    if (!from.language.universalMembers?.test(name)) return undefined;
    const { names, types } = this.evaluator;
    const [root] = symbolsOf(names.inStubs(from, { name: 'Object', typesOnly: true }));
    const found = root && types.own(instanceOf(root), name);
    return found?.kind === 'symbol' ? { ...found, receiver } : externalValue;
  }

  #ofInstance(type: ValueOf<'instance'>, name: string, isStatic: boolean): Value {
    const { types } = this.evaluator;
    const found = types.find(type, name, isStatic);
    if (found) return found;
    if (isStatic && type.symbol.unit.language.classMembers?.test(name)) return externalValue;
    const delegate = types.find(type, delegateKey);
    if (delegate && this.#delegations < maxDelegations) {
      this.#delegations++;
      const delegated = this.of(this.evaluator.dereference(delegate), name, type.symbol.unit);
      this.#delegations--;
      if (delegated.kind !== 'missing') return delegated;
    }
    const universal = this.#universal(type, name, type.symbol.unit);
    if (universal) return universal;
    for (const ancestor of types.linearize(type)) {
      if (types.isPlain(ancestor, type.symbol.unit)) continue;
      const isRead = ancestor.kind !== 'instance' || isWhole(ancestor.symbol.unit);
      const hasAnyName =
        ancestor.kind === 'record'
          ? this.#ofOne(ancestor, name, ancestor.unit).kind !== 'missing'
          : ancestor.kind !== 'instance' && ancestor.kind !== 'external';
      if (!isRead || hasAnyName) return unknownValue;
      const isExternal =
        ancestor.kind === 'external' || (ancestor.kind === 'instance' && ancestor.symbol.unit.isStub);
      if (isExternal) return { kind: 'external', name, args: ancestor.args ?? [] };
    }
    return type.isBound ? unknownValue : { kind: 'missing', inModule: false, type: type.symbol };
  }
}
