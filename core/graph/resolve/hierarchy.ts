import { unknown } from '../facts';
import type { Evaluator } from './evaluate';
import { memoize } from './memoize';
import { instanceOf } from './types';
import { type Declaration, hasCallableKind, hasMembers } from './unit';
import { symbolsOf } from './value';

const distinct = (symbols: Declaration[]) => [...new Set(symbols)].filter(({ unit }) => !unit.isStub);

function transitiveClosure(start: Declaration, next: (symbol: Declaration) => Declaration[]): Declaration[] {
  const reached = new Set([start]);
  for (const symbol of reached) for (const further of next(symbol)) reached.add(further);
  return [...reached];
}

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

  function hasMethodsOf(type: Declaration, target: Declaration): boolean {
    const [offered, wanted] = [methodsOf(type), [...methodsOf(target).values()]];
    const fits = ({ name, arity }: Declaration) =>
      offered.has(name) && offered.get(name)?.arity?.min === arity?.min;
    return type.kind !== 'interface' && target.kind === 'interface' && wanted.every(fits);
  }

  const basesOf = memoize((type: Declaration) => {
    const written = types
      .basesOf(instanceOf(type))
      .flatMap((base) => (base.kind === 'instance' ? base.symbol : []));
    const candidates = type.unit.language.structural
      ? [...methodsOf(type).keys()].flatMap(ownersOfMethodsNamed)
      : [];
    return distinct([...written, ...distinct(candidates).filter((target) => hasMethodsOf(type, target))]);
  });

  const subtypesOf = memoize((type: Declaration) => {
    const units = new Set(
      [...catalog.withAliases([type.name])].flatMap((name) => catalog.unitsWith('mentioned', name)),
    );
    const candidates = [...units].flatMap((unit) => [
      ...unit.symbols.filter(({ fact }) => fact.bases?.length),
      ...unit.parsed.summary.extended.flatMap((name) => catalog.symbolsNamed(name).filter(hasMembers)),
    ]);
    const isImplicit = type.unit.language.structural && type.kind === 'interface';
    if (isImplicit) candidates.push(...[...methodsOf(type).keys()].flatMap(ownersOfMethodsNamed));
    const parts = types.declarations(type);
    return distinct(candidates).filter((candidate) =>
      basesOf(candidate).some((base) => parts.includes(base)),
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

  /** Finds the nearest members of the same name in the bases or the subtypes of a member's type. */
  function counterparts(member: Declaration, next: (type: Declaration) => Declaration[]): Declaration[] {
    const owner = member.kind === 'constructor' || member.fact.static ? undefined : types.ownerOf(member);
    const reached = new Set(owner ? next(owner) : []);
    const found: Declaration[] = [];
    for (const type of reached) {
      const sameNamed = symbolsOf(types.own(instanceOf(type), member.name)).filter(
        (other) =>
          other !== member && (!member.unit.language.implicitThis || other.arity?.max === member.arity?.max),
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

  const supers = memoize((symbol: Declaration) =>
    hasMembers(symbol)
      ? basesOf(symbol)
      : [...counterparts(symbol, basesOf).filter(isOverridable), ...contextualBases(symbol)],
  );
  const subs = memoize((symbol: Declaration) =>
    hasMembers(symbol)
      ? subtypesOf(symbol)
      : [...(isOverridable(symbol) ? counterparts(symbol, subtypesOf) : []), ...contextualOverrides(symbol)],
  );
  // Both lists start with the symbol itself.
  const ancestors = memoize((symbol: Declaration) => transitiveClosure(symbol, supers));
  const descendants = memoize((symbol: Declaration) => transitiveClosure(symbol, subs));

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
      const owner = types.ownerOf(method);
      if (!owner || receiver.kind !== 'class') return true;
      const isReceiver = (type: Declaration) =>
        ancestors(type).some((base) => types.declarations(receiver).includes(base));
      return isReceiver(owner) || descendants(owner).some(isReceiver);
    },
  };
}

export type Hierarchy = ReturnType<typeof hierarchyOf>;
