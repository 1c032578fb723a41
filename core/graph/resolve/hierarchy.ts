import { unknown } from '../facts';
import type { Evaluator } from './evaluate';
import { remember } from './memoize';
import { instanceOf } from './types';
import { type Declaration, hasMembers, isCallable } from './unit';
import { symbolsOf } from './value';

const distinct = (symbols: Declaration[]) => [...new Set(symbols)].filter(({ unit }) => !unit.isLibrary);

function reach(start: Declaration, next: (symbol: Declaration) => Declaration[]): Declaration[] {
  const reached = new Set([start]);
  for (const symbol of reached) for (const further of next(symbol)) reached.add(further);
  return [...reached];
}

/** Inheritance between types, and overriding between their members. */
export function hierarchyOf(evaluator: Evaluator) {
  const { types, catalog } = evaluator;
  const methodsOf = remember((type: Declaration) => {
    const lineage = [...types.lineage(instanceOf(type))];
    const members = lineage.flatMap((part) => (part.kind === 'instance' ? types.membersOf(part.symbol) : []));
    return new Map(
      members
        .filter(isCallable)
        .reverse()
        .map((method) => [method.name, method]),
    );
  });

  const ownersOfNamesakes = (name: string) =>
    catalog.symbolsNamed(name).flatMap((method) => types.ownerOf(method) ?? []);

  function hasMethodsOf(type: Declaration, contract: Declaration): boolean {
    const [offered, wanted] = [methodsOf(type), [...methodsOf(contract).values()]];
    const fits = ({ name, arity }: Declaration) =>
      offered.has(name) && offered.get(name)?.arity?.min === arity?.min;
    return type.kind !== 'interface' && contract.kind === 'interface' && wanted.every(fits);
  }

  const basesOf = remember((type: Declaration) => {
    const written = types
      .basesOf(instanceOf(type))
      .flatMap((base) => (base.kind === 'instance' ? base.symbol : []));
    const candidates = type.unit.language.structural
      ? [...methodsOf(type).keys()].flatMap(ownersOfNamesakes)
      : [];
    return distinct([...written, ...distinct(candidates).filter((contract) => hasMethodsOf(type, contract))]);
  });

  const subtypesOf = remember((type: Declaration) => {
    const units = new Set(
      [...catalog.spellings([type.name])].flatMap((name) => catalog.unitsWith('mentioned', name)),
    );
    const candidates = [...units].flatMap((unit) => [
      ...unit.symbols.filter(({ fact }) => fact.bases?.length),
      ...unit.parsed.summary.extended.flatMap((name) => catalog.symbolsNamed(name).filter(hasMembers)),
    ]);
    const isImplicit = type.unit.language.structural && type.kind === 'interface';
    if (isImplicit) candidates.push(...[...methodsOf(type).keys()].flatMap(ownersOfNamesakes));
    const parts = types.declarations(type);
    return distinct(candidates).filter((candidate) =>
      basesOf(candidate).some((base) => parts.includes(base)),
    );
  });

  /** A private method, or one that is not virtual, is only hidden by a namesake. */
  const isOverridable = remember((method: Declaration) => {
    const [owner, { virtual }] = [types.ownerOf(method), method.unit.language];
    if (owner?.kind !== 'class' || !isCallable(method)) return true;
    if (!virtual) return !/\bprivate\s/.test(method.signature.replace(/\(.*?\)/g, ''));
    // C++ says so only on the first declaration, which may be a base's, even an outside one.
    return [...types.lineage(instanceOf(owner))].some((type) =>
      type.kind === 'instance'
        ? symbolsOf(types.own(type, method.name)).some(({ signature }) => virtual.test(signature))
        : method.unit.language.includes,
    );
  });

  /** The nearest members of the same name, going up or down from a member's type. */
  function counterparts(member: Declaration, next: (type: Declaration) => Declaration[]): Declaration[] {
    const owner = member.kind === 'constructor' || member.fact.static ? undefined : types.ownerOf(member);
    const reached = new Set(owner ? next(owner) : []);
    const found: Declaration[] = [];
    for (const type of reached) {
      const namesakes = symbolsOf(types.own(instanceOf(type), member.name)).filter(
        (other) =>
          other !== member && (!member.unit.language.implicitThis || other.arity?.max === member.arity?.max),
      );
      found.push(...namesakes);
      if (namesakes.length === 0) for (const further of next(type)) reached.add(further);
    }
    return distinct(found);
  }

  const fulfilledBy = (method: Declaration) =>
    distinct(symbolsOf(evaluator.evaluate(method.unit, method.fact.fulfils ?? unknown))).filter(
      (other) => other !== method,
    );
  const fulfilling = (member: Declaration) =>
    catalog.symbolsNamed(member.name).filter((other) => other.fact.fulfils && supers(other).includes(member));

  const supers = remember((symbol: Declaration) =>
    hasMembers(symbol)
      ? basesOf(symbol)
      : [...counterparts(symbol, basesOf).filter(isOverridable), ...fulfilledBy(symbol)],
  );
  const subs = remember((symbol: Declaration) =>
    hasMembers(symbol)
      ? subtypesOf(symbol)
      : [...(isOverridable(symbol) ? counterparts(symbol, subtypesOf) : []), ...fulfilling(symbol)],
  );
  // Each starts with the symbol itself.
  const above = remember((symbol: Declaration) => reach(symbol, supers));
  const below = remember((symbol: Declaration) => reach(symbol, subs));

  return {
    supers,
    subs,
    above,
    below,
    /** Whether they are all one member, or overrides of it. */
    areFamily: ([first, ...rest]: readonly Declaration[]) =>
      first !== undefined && above(first).some((root) => rest.every((other) => above(other).includes(root))),
    /** Whether a value declared as this type may be one that has this method. */
    mayHave(receiver: Declaration, method: Declaration): boolean {
      const owner = types.ownerOf(method);
      if (!owner || receiver.kind !== 'class') return true;
      const isReceiver = (type: Declaration) =>
        above(type).some((base) => types.declarations(receiver).includes(base));
      return isReceiver(owner) || below(owner).some(isReceiver);
    },
  };
}

export type Hierarchy = ReturnType<typeof hierarchyOf>;
