import { unknown } from '../facts';
import { reachable } from '../reachable';
import type { Evaluator } from './evaluator';
import { memoize } from './memoize';
import { instanceOf } from './types';
import { type Declaration, hasCallableKind, hasMembers, isInTraitBlock } from './unit';
import { symbolsOf } from './value';

const distinct = (symbols: Declaration[]) => [...new Set(symbols)].filter(({ unit }) => !unit.isStub);

/** Returns cached lookups for inheritance between types and for overriding between their members. */
export function hierarchyOf(evaluator: Evaluator) {
  const { types, catalog } = evaluator;
  const methodsOf = memoize((type: Declaration) => {
    const linearized = [...types.linearize(instanceOf(type))];
    const members = linearized.flatMap((part) =>
      part.kind === 'instance' ? types.membersOf(part.symbol) : [],
    );
    return new Map(
      members
        .filter(hasCallableKind)
        .reverse()
        .map((method) => [method.name, method]),
    );
  });

  const ownersOfMethodsNamed = (name: string) =>
    catalog.symbolsNamed(name).flatMap((method) => types.ownerOf(method) ?? []);

  const abstractNamed = memoize((name: string) =>
    catalog
      .unitsWith('required', name)
      .flatMap(({ symbols }) => symbols)
      .filter(({ unit, fact }) => fact.name === name && !unit.scope(fact.scope).extension),
  );

  const matches = (one: Declaration | undefined, other: Declaration) =>
    one !== undefined && evaluator.overloads.mayMatch({ symbol: one }, { symbol: other });

  function hasMethodsOf(type: Declaration, target: Declaration): boolean {
    if (type.kind === 'interface' || target.kind !== 'interface') return false;
    const [offered, wanted] = [methodsOf(type), [...methodsOf(target).values()]];
    const fits = (method: Declaration) => matches(offered.get(method.name), method);
    return wanted.every(({ name }) => offered.has(name)) && wanted.every(fits);
  }

  const writtenBasesOf = memoize((type: Declaration) =>
    distinct(
      types.basesOf(instanceOf(type)).flatMap((base) => (base.kind === 'instance' ? base.symbol : [])),
    ),
  );

  const basesOf = memoize((type: Declaration) => {
    const candidates = type.unit.language.structural
      ? [...methodsOf(type).keys()].flatMap(abstractNamed).flatMap((method) => types.ownerOf(method) ?? [])
      : [];
    return distinct([
      ...writtenBasesOf(type),
      ...distinct(candidates).filter((target) => hasMethodsOf(type, target)),
    ]);
  });

  const subtypesOf = memoize((type: Declaration) => {
    const units = new Set(
      [...catalog.withAliases([type.name])].flatMap((name) => catalog.unitsExtending(name)),
    );
    const candidates = [...units].flatMap((unit) => [
      ...unit.symbols.filter(({ fact }) => fact.bases?.length),
      ...unit.parsed.summary.extended.flatMap((name) => catalog.symbolsNamed(name).filter(hasMembers)),
    ]);
    const isImplicit = type.unit.language.structural && type.kind === 'interface';
    if (isImplicit) candidates.push(...[...methodsOf(type).keys()].flatMap(ownersOfMethodsNamed));
    const parts = types.declarations(type);
    return distinct(candidates).filter((candidate) =>
      (isImplicit ? basesOf : writtenBasesOf)(candidate).some((base) => parts.includes(base)),
    );
  });

  /**
   * Checks whether a member can be overridden. A private or non-virtual method is only hidden by a method of
   * the same name.
   */
  const isOverridable = memoize((method: Declaration) => {
    const [owner, { virtual }] = [types.ownerOf(method), method.unit.language];
    if (owner?.kind !== 'class' || !hasCallableKind(method)) return true;
    if (!virtual) return !/\bprivate\s/.test(method.signature.replace(/\(.*?\)/g, ''));
    // C++ needs `virtual` only on the first declaration, which may be in a base class, even an external one.
    return [...types.linearize(instanceOf(owner))].some((type) =>
      type.kind === 'instance'
        ? symbolsOf(types.own(type, method.name)).some(({ signature }) => virtual.test(signature))
        : method.unit.language.includes,
    );
  });

  function hasSignatureOf(member: Declaration, other: Declaration): boolean {
    const { implicitThis, overloadsByType } = member.unit.language;
    if (!implicitThis) return true;
    return overloadsByType
      ? hasCallableKind(member) === hasCallableKind(other) && matches(member, other)
      : other.arity?.max === member.arity?.max;
  }

  /** Returns the types that have a method: its own, and those that embed that type without replacing the method. */
  const holdersOf = memoize((method: Declaration) => {
    const owner = types.ownerOf(method);
    if (!owner || owner.kind === 'interface') return [];
    return descendants(owner).filter((type) => methodsOf(type).get(method.name) === method);
  });

  /** Returns the interface methods that a method implements in Go. Embedding a struct overrides nothing. */
  const implicitlyImplemented = (method: Declaration) =>
    abstractNamed(method.name).filter((other) => {
      if (other === method || other.kind !== 'method' || other.unit.language !== method.unit.language)
        return false;
      const owner = types.ownerOf(other);
      // A method of an anonymous interface has no owner.
      if (!owner) return holdersOf(method).length > 0 && matches(method, other);
      return owner.kind === 'interface' && holdersOf(method).some((type) => hasMethodsOf(type, owner));
    });

  /** Returns the trait's member that a member of an `impl` block implements, whatever type the block is for. */
  const implementedInTrait = ({ unit, fact, name }: Declaration) =>
    (unit.scope(fact.scope).extension?.bases ?? []).flatMap((base) => {
      const trait = evaluator.evaluate(unit, base);
      return trait.kind === 'instance'
        ? distinct(symbolsOf(types.own(trait, name))).filter((other) => !isInTraitBlock(other))
        : [];
    });

  /** Finds the nearest members of the same name in the bases or the subtypes of a member's type. */
  function counterparts(member: Declaration, next: (type: Declaration) => Declaration[]): Declaration[] {
    const owner = member.kind === 'constructor' || member.fact.static ? undefined : types.ownerOf(member);
    const reached = new Set(owner ? next(owner) : []);
    const found: Declaration[] = [];
    for (const type of reached) {
      const sameNamed = symbolsOf(types.own(instanceOf(type), member.name)).filter(
        (other) => other !== member && hasSignatureOf(member, other),
      );
      found.push(...sameNamed);
      if (sameNamed.length === 0) for (const further of next(type)) reached.add(further);
    }
    return distinct(found);
  }

  const contextualBases = (method: Declaration) =>
    distinct(symbolsOf(evaluator.evaluate(method.unit, method.fact.contextualMember ?? unknown))).filter(
      (other) => other !== method,
    );
  const contextualOverrides = (member: Declaration) =>
    catalog
      .symbolsNamed(member.name)
      .filter((other) => other.fact.contextualMember && supers(other).includes(member));

  const supers = memoize((symbol: Declaration): Declaration[] => {
    const { structural, traits } = symbol.unit.language;
    if (hasMembers(symbol)) return basesOf(symbol);
    if (structural) return symbol.kind === 'method' ? implicitlyImplemented(symbol) : [];
    if (traits) return implementedInTrait(symbol);
    if (symbol.unit.language.overloadsByType && !isOverridable(symbol)) return [];
    return [...counterparts(symbol, basesOf).filter(isOverridable), ...contextualBases(symbol)];
  });
  const subs = memoize((symbol: Declaration): Declaration[] => {
    const { structural, traits } = symbol.unit.language;
    if (hasMembers(symbol)) return subtypesOf(symbol);
    if (!structural && !traits)
      return [
        ...(isOverridable(symbol) ? counterparts(symbol, subtypesOf) : []),
        ...contextualOverrides(symbol),
      ];
    const isConcrete =
      symbol.kind === 'function' || (types.ownerOf(symbol)?.kind ?? 'interface') !== 'interface';
    return isConcrete
      ? []
      : catalog.symbolsNamed(symbol.name).filter((other) => supers(other).includes(symbol));
  });
  // Both lists start with the symbol itself.
  const ancestors = memoize((symbol: Declaration) => [...reachable([symbol], supers)]);
  const descendants = memoize((symbol: Declaration) => [...reachable([symbol], subs)]);

  return {
    supers,
    subs,
    ancestors,
    descendants,
    /** Checks whether the symbols are all one member or overrides of it. */
    areFamily: ([first, ...rest]: readonly Declaration[]) =>
      first !== undefined &&
      ancestors(first).some((root) => rest.every((other) => ancestors(other).includes(root))),
    /** Checks whether a value declared with this type could have this method at run time. */
    mayHave(receiver: Declaration, method: Declaration): boolean {
      const { structural, traits, implicitThis } = method.unit.language;
      const isInterface = receiver.kind === 'interface';
      if (traits) return isInterface;
      if (structural) {
        // A struct dispatches only the methods of an interface that it embeds.
        const declared = methodsOf(receiver).get(method.name);
        const wanted = isInterface ? receiver : declared && types.ownerOf(declared);
        return wanted !== undefined && holdersOf(method).some((type) => hasMethodsOf(type, wanted));
      }
      const owner = types.ownerOf(method);
      // Where types are compared by their shape, a class need not name an interface to be one.
      if (!owner || receiver.kind === 'module' || (isInterface && !implicitThis)) return true;
      const isReceiver = (type: Declaration) =>
        ancestors(type).some((base) => types.declarations(receiver).includes(base));
      return isReceiver(owner) || descendants(owner).some(isReceiver);
    },
  };
}

export type Hierarchy = ReturnType<typeof hierarchyOf>;
