import type { Expr, ScopeId } from '../facts';
import { lastName } from '../parse/summarize';
import type { Evaluator, Instance, Types } from './evaluator';
import { type CompilationUnit, type Declaration, hasCallableKind, hasMembers } from './unit';
import {
  expressionKey,
  mapOptions,
  optionsOf,
  substitute,
  symbolsOf,
  union,
  unknownValue,
  type Value,
} from './value';

/** One declaration or extension that contributes members or bases to a type. */
interface TypePart {
  unit: CompilationUnit;
  scope: ScopeId | undefined;
  bases: readonly Expr[];
  symbol: Declaration;
}

export const instanceOf = (symbol: Declaration): Instance => symbol.instance;

export class TypeResolver implements Types {
  readonly #parts = new Map<Declaration, TypePart[]>();
  /** The types whose parts are still being sought. */
  readonly #unfinished: Declaration[] = [];
  readonly #bases = new Map<Instance, readonly Value[]>();
  readonly #extendedTypes = new Map<number, Value>();
  readonly #orders = new Map<Instance, readonly Value[]>();
  readonly #members = new Map<Instance, Map<string, Value | undefined>>();
  readonly #extensions = new Map<CompilationUnit, Map<string, ScopeId[]>>();

  constructor(readonly evaluator: Evaluator) {}

  enclosingType(unit: CompilationUnit, start: ScopeId): Value {
    for (let id: ScopeId | undefined = start; id !== undefined; id = unit.scope(id).parent) {
      const { owner, extension } = unit.scope(id);
      const symbol = owner === undefined ? undefined : unit.symbols[owner];
      if (symbol) return instanceOf(symbol);
      if (extension)
        return this.#cached(this.#extendedTypes, expressionKey(unit, extension.type), () =>
          this.#extended(unit, extension.type),
        );
    }
    return unknownValue;
  }

  ownerOf({ unit, fact }: Declaration): Declaration | undefined {
    const { owner, extension } = unit.scope(fact.scope);
    const type = owner !== undefined || extension ? this.enclosingType(unit, fact.scope) : undefined;
    return type?.kind === 'instance' ? type.symbol : undefined;
  }

  declarations(symbol: Declaration): Declaration[] {
    return [...new Set(this.#partsOf(symbol).map((part) => part.symbol))];
  }

  /** Runs `work` once for a key, unless its result may be incomplete. */
  #cached<Key, Result>(known: Map<Key, Result>, key: Key, work: () => Result): Result {
    if (known.has(key)) return known.get(key) as Result;
    const { cutSearches } = this.evaluator;
    const result = work();
    if (this.evaluator.cutSearches === cutSearches) known.set(key, result);
    return result;
  }

  basesOf(type: Instance): readonly Value[] {
    return this.#cached(this.#bases, type, () => this.#findBases(type));
  }

  #findBases({ symbol, args }: Instance): Value[] {
    return this.#partsOf(symbol).flatMap((part) =>
      part.bases.flatMap((base) => {
        const value = this.evaluator.evaluate(part.unit, base, this.#substitutionIn(part, args));
        return optionsOf(this.evaluator.instantiate(value, [], part.unit));
      }),
    );
  }

  membersOf(symbol: Declaration): Declaration[] {
    return this.#partsOf(symbol).flatMap(({ unit, scope }) =>
      (scope === undefined ? [] : unit.scope(scope).bindings).flatMap(({ value }) => {
        const node = unit.facts.expressions.at(value);
        return (node?.[0] === 'symbol' && unit.symbols[node[1]]) || [];
      }),
    );
  }

  constructorsOf(type: Instance): Declaration[] {
    for (const ancestor of this.linearize(type)) {
      const members = ancestor.kind === 'instance' ? this.membersOf(ancestor.symbol) : [];
      const constructors = members.filter(({ kind }) => kind === 'constructor');
      if (constructors.length > 0) return constructors;
    }
    return [];
  }

  linearize(type: Instance): IteratorObject<Value> {
    return this.#orders.get(type)?.values() ?? this.#walkBases(type);
  }

  *#walkBases(type: Instance): Generator<Value> {
    const [order, { cutSearches }]: [Value[], Evaluator] = [[], this.evaluator];
    const seen = new Set<Declaration>();
    const [first, later]: [Value[], Value[]] = [[type], []];
    for (let next = first.shift(); next; next = first.shift() ?? later.shift()) {
      if (next.kind === 'instance' && (seen.has(next.symbol) || this.#extendsAny(first, next.symbol, seen)))
        continue;
      order.push(next);
      yield next;
      if (next.kind !== 'instance') continue;
      seen.add(next.symbol);
      const bases = this.basesOf(next);
      const isInterface = (base: Value) => base.kind === 'instance' && base.symbol.kind === 'interface';
      first.unshift(...bases.filter((base) => !isInterface(base)));
      later.push(...bases.filter(isInterface));
    }
    if (this.evaluator.cutSearches === cutSearches) this.#orders.set(type, order);
  }

  isOpen(type: Instance): boolean {
    return this.linearize(type).some(
      (base) =>
        (base.kind !== 'instance' || base.symbol.unit.isStub) && !this.isPlain(base, type.symbol.unit),
    );
  }

  isPlain(base: Value, { language }: CompilationUnit): boolean {
    const name =
      base.kind === 'instance'
        ? base.symbol.unit.isStub && base.symbol.name
        : base.kind === 'external' && base.name;
    return Boolean(name && language.plainBases?.test(name));
  }

  find(type: Instance, name: string, isStatic = false, onlyInherited = false): Value | undefined {
    if (isStatic || onlyInherited) return this.#find(type, name, isStatic, onlyInherited);
    const known = this.#members.get(type) ?? new Map<string, Value | undefined>();
    if (known.size === 0) this.#members.set(type, known);
    return this.#cached(known, name, () => this.#find(type, name, false, false));
  }

  #find(type: Instance, name: string, isStatic: boolean, onlyInherited: boolean): Value | undefined {
    const all = this.#findAll(type, name, isStatic, onlyInherited);
    const nearest = all.next().value;
    const { implicitThis, overloadsByType } = type.symbol.unit.language;
    if (!nearest || !implicitThis || !overloadsByType) return nearest;
    // In Java, a method does not hide a field of its name, nor a field a method.
    const kindsOf = (value: Value) =>
      optionsOf(value).flatMap((one) =>
        one.kind === 'symbol' ? hasCallableKind(one.symbol) || one.accessor !== undefined : [],
      );
    const other = all.find((inherited) =>
      kindsOf(inherited).some((kind) => !kindsOf(nearest).includes(kind)),
    );
    const added = other
      ? optionsOf(other).filter((option) => !kindsOf(nearest).includes(kindsOf(option)[0] ?? false))
      : [];
    return union([nearest, ...added]);
  }

  *#findAll(
    type: Instance,
    name: string,
    isStatic: boolean,
    onlyInherited: boolean,
  ): Generator<Value, undefined> {
    for (const ancestor of this.linearize(type)) {
      if (onlyInherited && ancestor === type) continue;
      const found =
        ancestor.kind === 'instance'
          ? this.own(ancestor, name)
          : ancestor.kind === 'record'
            ? this.evaluator.names.inScope(ancestor.unit, ancestor.scope, { name }, ancestor.substitution)
            : undefined;
      if (!found) continue;
      const fitting = optionsOf(found).filter(
        (option) => option.kind !== 'symbol' || (option.symbol.fact.static === true) === isStatic,
      );
      const { implicitThis: isOverloaded, separateStatics } = type.symbol.unit.language;
      // A mixin's methods may become either static or instance methods, so only a class's are skipped.
      const isOfClass = ancestor.kind === 'instance' && ancestor.symbol.kind === 'class';
      const isOfOtherSide = fitting.length === 0 && symbolsOf(found).some(hasCallableKind);
      if (separateStatics && isOfClass && isOfOtherSide) continue;
      const chosen = fitting.length > 0 && !isOverloaded ? union(fitting) : found;
      yield mapOptions(chosen, (option) =>
        option.kind === 'symbol' ? { ...option, receiver: type } : option,
      );
    }
  }

  own({ symbol, args }: Instance, name: string): Value | undefined {
    const found: Value[] = [];
    for (const part of this.#partsOf(symbol)) {
      const { unit, scope } = part;
      if (scope === undefined) continue;
      const { wildcards, namespace } = unit.scope(scope);
      if (!wildcards && namespace === undefined && unit.bindings(scope, name).length === 0) continue;
      const value = this.evaluator.names.inScope(
        unit,
        scope,
        { name },
        this.#substitutionIn(part, args),
        false,
      );
      // In Java and similar languages a constructor has its class's name, and that name must still resolve to
      // the class.
      for (const option of value ? optionsOf(value) : [])
        if (option.kind !== 'symbol' || option.symbol.kind !== 'constructor' || name !== symbol.name)
          found.push(option);
    }
    return found.length > 0 ? union(found) : undefined;
  }

  /** An extension may have type parameters of its own, as `impl<T> Stack<T>` does. */
  #substitutionIn({ unit, scope, symbol }: TypePart, args: readonly Value[]) {
    const own = scope === undefined ? undefined : unit.scope(scope).extension?.typeArguments;
    return own ? substitute(unit, own, args) : this.evaluator.substitution(symbol, args);
  }

  #extendsAny(types: readonly Value[], base: Declaration, passed: ReadonlySet<Declaration>): boolean {
    if (types.length === 0) return false;
    const [waiting, seen] = [[...types], new Set(passed)];
    for (const type of waiting) {
      if (type.kind !== 'instance' || seen.has(type.symbol)) continue;
      if (type.symbol === base) return true;
      seen.add(type.symbol);
      waiting.push(...this.basesOf(type));
    }
    return false;
  }

  #extended(unit: CompilationUnit, type: Expr): Value {
    const options = optionsOf(this.evaluator.instantiate(this.evaluator.evaluate(unit, type), [], unit));
    return options.find(({ kind }) => kind === 'instance') ?? options[0] ?? unknownValue;
  }

  #sameNamedTypes(symbol: Declaration): Declaration[] {
    const { unit, fact, name } = symbol;
    const owner = unit.symbols[unit.scope(fact.scope).owner ?? -1];
    const found = owner
      ? this.own(instanceOf(owner), name)
      : this.evaluator.names.inScope(unit, fact.scope, { name });
    const arity = fact.typeParameters?.length ?? 0;
    return symbolsOf(found).filter(
      (other) => hasMembers(other) && (other.fact.typeParameters?.length ?? 0) === arity,
    );
  }

  #extensionsIn(unit: CompilationUnit, name: string): readonly ScopeId[] {
    const { facts } = unit;
    const byName =
      this.#extensions.get(unit) ??
      Map.groupBy(facts.extensions, (id) => lastName(facts, unit.scope(id).extension?.type ?? 0));
    this.#extensions.set(unit, byName);
    return byName.get(name) ?? [];
  }

  #partsOf(symbol: Declaration): readonly TypePart[] {
    const known = this.#parts.get(symbol);
    if (known && this.#unfinished.includes(symbol)) this.evaluator.cutSearches++;
    if (known) return known;
    const partOf = (part: Declaration): TypePart => ({
      unit: part.unit,
      scope: part.fact.members,
      bases: part.fact.bases ?? [],
      symbol: part,
    });
    // Finding the other parts can recurse into this method, so the first part is cached beforehand.
    const parts = [partOf(symbol)];
    this.#parts.set(symbol, parts);
    this.#unfinished.push(symbol);
    parts.push(
      ...this.#sameNamedTypes(symbol)
        .filter((other) => other !== symbol)
        .map(partOf),
    );
    const { catalog } = this.evaluator;
    const { traits, implicitThis } = symbol.unit.language;
    // Rust, Kotlin and Swift can extend a type under the name of an alias.
    for (const name of traits || implicitThis ? catalog.withAliases([symbol.name]) : [symbol.name]) {
      for (const unit of catalog.unitsWith('extended', name)) {
        for (const scope of this.#extensionsIn(unit, name)) {
          const type = this.enclosingType(unit, scope);
          if (type.kind === 'instance' && parts.some((part) => part.symbol === type.symbol))
            parts.push({ unit, scope, bases: unit.scope(scope).extension?.bases ?? [], symbol });
        }
      }
    }
    this.#unfinished.pop();
    return parts;
  }
}
