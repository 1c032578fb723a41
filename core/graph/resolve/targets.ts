import type { UseFact } from '../facts';
import type { Confidence, UnresolvedUse } from '../graph';
import { lastName } from '../parse/summarize';
import { prefer } from '../prefer';
import { acceptsArguments, chooseOverloads } from './calls';
import type { Evaluator } from './evaluate';
import type { Hierarchy } from './hierarchy';
import { includesOf } from './includes';
import { memoize } from './memoize';
import { instanceOf } from './types';
import { type CompilationUnit, type Declaration, hasCallableKind, hasMembers } from './unit';
import { optionsOf, symbolsOf, type Value } from './value';

interface UseResolution {
  targets: readonly Declaration[];
  confidence: Confidence;
  /**
   * The receiver's types, if known, which limit the overrides that the use may run. It is empty for `super`.
   */
  receivers?: readonly Declaration[] | undefined;
  unresolved?: UnresolvedUse['reason'];
}

/** A name shared by more members than this, such as `get`, is too common to guess from. */
const maxGuesses = 8;
const nothing: UseResolution = { targets: [], confidence: 'certain' };

const scopeKeyOf = ({ path, fact }: Declaration) => `${path} ${fact.scope}`;

function parameterTypes({ unit: { facts }, fact }: Declaration): string {
  const signature = facts.expressions[fact.value ?? 0];
  const [, , ...parameters] = signature?.[0] === 'function' ? signature : [];
  return parameters.map((parameter) => lastName(facts, parameter)).join();
}

function receiversOf(evaluator: Evaluator, member: Value, unit: CompilationUnit, { target, kind }: UseFact) {
  const { expressions } = unit.facts;
  const node = expressions[target];
  if (node?.[0] !== 'member') return undefined;
  if (expressions[node[1]]?.[0] === 'super') return [];
  const holder = evaluator.evaluate(unit, node[1]);
  // `Base.save(self)` and `Base::save()` are how some languages say `super`.
  if (kind === 'call' && holder.kind === 'symbol' && holder.symbol.kind === 'class' && !holder.viaVariable)
    return [];
  const types = optionsOf(member).map((option) =>
    option.kind === 'symbol' && option.receiver?.kind === 'instance' ? option.receiver : undefined,
  );
  return types.every((type) => type !== undefined)
    ? types.flatMap(({ exact, symbol }) => (exact ? [] : symbol))
    : undefined;
}

/** Returns a function that resolves a use to its target symbols, with a confidence. */
export function targetFinder(evaluator: Evaluator, hierarchy: Hierarchy) {
  const { catalog, types } = evaluator;
  const includes = includesOf(catalog);
  const callablesNamed = memoize((name: string) => catalog.symbolsNamed(name).filter(hasCallableKind));

  function guess(unit: CompilationUnit, use: UseFact, unresolved: UnresolvedUse['reason']): UseResolution {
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

  function named(value: Value, unit: CompilationUnit, use: UseFact): Declaration[] {
    const form = unit.facts.expressions[use.target]?.[0];
    return optionsOf(value).flatMap((option) => {
      if (option.kind === 'symbol') return option.viaVariable ? [] : option.symbol;
      if (option.kind === 'instance' && (form === 'super' || form === 'this' || form === 'instance'))
        return option.symbol;
      return [];
    });
  }

  /**
   * Collects the overloads that fit a use. A field may share the method's name, and the fitting overload may
   * be in a base class.
   */
  function overloads(found: readonly Declaration[], use: UseFact): readonly Declaration[] {
    if (use.arguments === undefined) return prefer(found, (symbol) => !hasCallableKind(symbol));
    const fits = (symbol: Declaration) => hasCallableKind(symbol) && acceptsArguments(symbol, use.arguments);
    const fitting = found.filter(fits);
    const [first] = found;
    // In C++, a name hides those of every base.
    const owner = first && !hasMembers(first) && !first.unit.language.includes && types.ownerOf(first);
    for (const base of owner ? types.linearize(instanceOf(owner)) : []) {
      if (base.kind !== 'instance' || base.symbol === owner || base.symbol.unit.isStub) continue;
      // A generic base's signatures use its type parameters, so they cannot be compared with those of its
      // overrides.
      const isOverridden = (inherited: Declaration) =>
        fitting.some(
          (own) =>
            base.symbol.fact.typeParameters?.length || parameterTypes(own) === parameterTypes(inherited),
        );
      fitting.push(
        ...symbolsOf(types.own(base, use.name)).filter((symbol) => fits(symbol) && !isOverridden(symbol)),
      );
    }
    return fitting.length > 0 && owner ? fitting : prefer(found, hasCallableKind);
  }

  function extensionMethods(unit: CompilationUnit, use: UseFact): UseResolution {
    const targets = callablesNamed(use.name).filter(
      (symbol) =>
        symbol.fact.extensionMethod &&
        symbol.unit.language === unit.language &&
        acceptsArguments(symbol, use.arguments),
    );
    return { targets, confidence: 'possible' };
  }

  function choose(unit: CompilationUnit, use: UseFact, found: readonly Declaration[]): UseResolution {
    const { language } = unit;
    const inSight = (symbols: readonly Declaration[]) =>
      language.includes ? includes.visible(unit, symbols) : symbols;
    const visible = inSight(found);
    const all = visible.length > 0 ? visible : found;
    // Each type of a union has overloads of its own.
    const isUnion = all.length > 1 && !language.implicitThis && hierarchy.areFamily(all);
    const sets = isUnion
      ? [...Map.groupBy(all, scopeKeyOf).values()]
      : [language.implicitThis ? overloads(all, use) : all];
    const chosen = sets.flatMap((set) => chooseOverloads(set, use.arguments));
    const built = use.kind === 'call' ? chosen.find((symbol) => symbol.kind === 'class') : undefined;
    const constructors = chooseOverloads(
      built ? inSight(types.constructorsOf(instanceOf(built))) : [],
      use.arguments,
    );
    // A getter with its setter, or a type and a value of one name, do not make a use ambiguous.
    const candidates = [
      ...chosen.filter((symbol) => !hasMembers(symbol) && symbol.kind !== 'type'),
      ...constructors,
    ];
    const isUncertain = visible.length === 0 || chosen.some(({ fact }) => fact.conditionalFallback);
    const origins = new Set(
      candidates.map((symbol) => (language.implicitThis ? symbol : scopeKeyOf(symbol))),
    );
    // A call on a union of sibling classes is as certain as a call through their base.
    const isAmbiguous = origins.size > 1 && !isUnion;
    return {
      targets: [...chosen, ...constructors.filter((symbol) => !symbol.unit.isStub)],
      confidence: isAmbiguous || isUncertain ? 'possible' : 'certain',
    };
  }

  return (unit: CompilationUnit, use: UseFact): UseResolution => {
    const value = evaluator.evaluate(unit, use.target);
    const isMember = unit.facts.expressions[use.target]?.[0] === 'member';
    const isUndeclared = value.kind === 'external' && value.origin === 'undeclared';
    const isAbsent = isUndeclared || (value.kind === 'missing' && value.inModule);
    const statics = isAbsent && unit.language.includes ? includes.statics(unit, use.name) : [];
    if (statics.length > 0) return choose(unit, use, statics);
    if (isAbsent) return { ...nothing, unresolved: isUndeclared ? 'undeclared' : 'missing' };
    if (value.kind === 'external')
      return isMember && use.kind === 'call' ? extensionMethods(unit, use) : nothing;
    if (value.kind === 'missing' || value.kind === 'unknown')
      return isMember ? guess(unit, use, value.kind) : { ...nothing, unresolved: value.kind };

    const all = [...new Set(named(value, unit, use))].filter((symbol) => !symbol.unit.isStub);
    return { ...choose(unit, use, all), receivers: receiversOf(evaluator, value, unit, use) };
  };
}
