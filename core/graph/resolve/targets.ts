import type { UseFact } from '../facts';
import type { Confidence, UnresolvedUse } from '../graph';
import { lastName } from '../parse/summarize';
import { chooseOverloads, prefer, takes } from './calls';
import type { Evaluator } from './evaluate';
import type { Hierarchy } from './hierarchy';
import { includesOf } from './includes';
import { remember } from './memoize';
import { instanceOf } from './types';
import { type Declaration, hasMembers, isCallable, type Unit } from './unit';
import { optionsOf, symbolsOf, type Value } from './value';

interface Resolution {
  targets: readonly Declaration[];
  confidence: Confidence;
  /** The types whose overrides it may run, where that is known. There are none for `super`. */
  receivers?: readonly Declaration[] | undefined;
  unresolved?: UnresolvedUse['reason'];
}

/** A name that more members than this have, such as `get`, is no evidence for any of them. */
const maxGuesses = 8;
const nothing: Resolution = { targets: [], confidence: 'certain' };

const placeOf = ({ path, fact }: Declaration) => `${path} ${fact.scope}`;

function parameterTypes({ unit: { facts }, fact }: Declaration): string {
  const signature = facts.expressions[fact.value ?? 0];
  const [, , ...parameters] = signature?.[0] === 'function' ? signature : [];
  return parameters.map((parameter) => lastName(facts, parameter)).join();
}

function receiversOf(evaluator: Evaluator, member: Value, unit: Unit, { target, kind }: UseFact) {
  const { expressions } = unit.facts;
  const node = expressions[target];
  if (node?.[0] !== 'member') return undefined;
  if (expressions[node[1]]?.[0] === 'super') return [];
  const holder = evaluator.evaluate(unit, node[1]);
  // `Base.save(self)` and `Base::save()` are how some languages say `super`.
  if (kind === 'call' && holder.kind === 'symbol' && holder.symbol.kind === 'class' && !holder.held)
    return [];
  const types = optionsOf(member).map((option) =>
    option.kind === 'symbol' && option.receiver?.kind === 'instance' ? option.receiver : undefined,
  );
  return types.every((type) => type !== undefined)
    ? types.flatMap(({ exact, symbol }) => (exact ? [] : symbol))
    : undefined;
}

/** Decides which symbols a use means, and how surely. */
export function targetFinder(evaluator: Evaluator, hierarchy: Hierarchy) {
  const { catalog, types } = evaluator;
  const includes = includesOf(catalog);
  const callablesNamed = remember((name: string) => catalog.symbolsNamed(name).filter(isCallable));

  function guess(unit: Unit, use: UseFact, unresolved: UnresolvedUse['reason']): Resolution {
    const isTest = unit.language.isTest(unit.path);
    const candidates = callablesNamed(lastName(unit.facts, use.target)).filter(
      (symbol) =>
        symbol.unit.language.name === unit.language.name &&
        (isTest || !symbol.test) &&
        (symbol.kind === 'method' || (symbol.exported && use.kind === 'call')),
    );
    const targets = chooseOverloads(candidates, use.arguments);
    return { targets: targets.length > maxGuesses ? [] : targets, confidence: 'possible', unresolved };
  }

  function named(value: Value, unit: Unit, use: UseFact): Declaration[] {
    const form = unit.facts.expressions[use.target]?.[0];
    return optionsOf(value).flatMap((option) => {
      if (option.kind === 'symbol') return option.held ? [] : option.symbol;
      if (option.kind === 'instance' && (form === 'super' || form === 'this' || form === 'instance'))
        return option.symbol;
      return [];
    });
  }

  /** Where methods are overloaded, a field may share their name, and a base may have the one that fits. */
  function overloads(found: readonly Declaration[], use: UseFact): readonly Declaration[] {
    if (use.arguments === undefined) return prefer(found, (symbol) => !isCallable(symbol));
    const fits = (symbol: Declaration) => isCallable(symbol) && takes(symbol, use.arguments);
    const fitting = found.filter(fits);
    const [first] = found;
    // In C++, a name hides those of every base.
    const owner = first && !hasMembers(first) && !first.unit.language.includes && types.ownerOf(first);
    for (const base of owner ? types.lineage(instanceOf(owner)) : []) {
      if (base.kind !== 'instance' || base.symbol === owner || base.symbol.unit.isLibrary) continue;
      // The types in a generic base's signatures are not those of their overrides.
      const isOverridden = (inherited: Declaration) =>
        fitting.some(
          (own) =>
            base.symbol.fact.typeParameters?.length || parameterTypes(own) === parameterTypes(inherited),
        );
      fitting.push(
        ...symbolsOf(types.own(base, use.name)).filter((symbol) => fits(symbol) && !isOverridden(symbol)),
      );
    }
    return fitting.length > 0 && owner ? fitting : prefer(found, isCallable);
  }

  function extensionMethods(unit: Unit, use: UseFact): Resolution {
    const targets = callablesNamed(use.name).filter(
      (symbol) =>
        symbol.fact.extendsAny && symbol.unit.language === unit.language && takes(symbol, use.arguments),
    );
    return { targets, confidence: 'possible' };
  }

  function choose(unit: Unit, use: UseFact, found: readonly Declaration[]): Resolution {
    const { language } = unit;
    const inSight = (symbols: readonly Declaration[]) =>
      language.includes ? includes.visible(unit, symbols) : symbols;
    const visible = inSight(found);
    const all = visible.length > 0 ? visible : found;
    // Each type of a union has overloads of its own.
    const isUnion = all.length > 1 && !language.implicitThis && hierarchy.areFamily(all);
    const sets = isUnion
      ? [...Map.groupBy(all, placeOf).values()]
      : [language.implicitThis ? overloads(all, use) : all];
    const chosen = sets.flatMap((set) => chooseOverloads(set, use.arguments));
    const built = use.kind === 'call' ? chosen.find((symbol) => symbol.kind === 'class') : undefined;
    const constructors = chooseOverloads(
      built ? inSight(types.constructorsOf(instanceOf(built))) : [],
      use.arguments,
    );
    // A getter and its setter, or a type and a value of one name, are one thing to a reader.
    const rivals = [
      ...chosen.filter((symbol) => !hasMembers(symbol) && symbol.kind !== 'type'),
      ...constructors,
    ];
    const isDoubtful = visible.length === 0 || chosen.some(({ fact }) => fact.standIn);
    const places = new Set(rivals.map((symbol) => (language.implicitThis ? symbol : placeOf(symbol))));
    // A call on a union of siblings is as sure as one through their base.
    const isAmbiguous = places.size > 1 && !isUnion;
    return {
      targets: [...chosen, ...constructors.filter((symbol) => !symbol.unit.isLibrary)],
      confidence: isAmbiguous || isDoubtful ? 'possible' : 'certain',
    };
  }

  return (unit: Unit, use: UseFact): Resolution => {
    const value = evaluator.evaluate(unit, use.target);
    const isMember = unit.facts.expressions[use.target]?.[0] === 'member';
    const isUndeclared = value.kind === 'outside' && value.origin === 'undeclared';
    const isAbsent = isUndeclared || (value.kind === 'missing' && value.inModule);
    const statics = isAbsent && unit.language.includes ? includes.statics(unit, use.name) : [];
    if (statics.length > 0) return choose(unit, use, statics);
    if (isAbsent) return { ...nothing, unresolved: isUndeclared ? 'undeclared' : 'missing' };
    if (value.kind === 'outside')
      return isMember && use.kind === 'call' ? extensionMethods(unit, use) : nothing;
    if (value.kind === 'missing' || value.kind === 'unknown')
      return isMember ? guess(unit, use, value.kind) : { ...nothing, unresolved: value.kind };

    const all = [...new Set(named(value, unit, use))].filter((symbol) => !symbol.unit.isLibrary);
    return { ...choose(unit, use, all), receivers: receiversOf(evaluator, value, unit, use) };
  };
}
