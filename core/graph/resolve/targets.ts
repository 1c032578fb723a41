import { fileScope, type UseFact } from '../facts';
import type { Confidence, UnresolvedUse } from '../graph';
import { familyOf } from '../language';
import { lastName } from '../parse/summarize';
import { prefer } from '../prefer';
import { absenceOf } from './absence';
import type { Callable, Evaluator } from './evaluator';
import type { Hierarchy } from './hierarchy';
import { includesOf } from './includes';
import { memoize } from './memoize';
import { acceptsArguments, chooseOverloads, isAlwaysChosen, isCallable } from './overloads';
import { replayed } from './replayed';
import { traitMethodFinder } from './trait-methods';
import { instanceOf } from './types';
import { type CompilationUnit, type Declaration, hasCallableKind, hasMembers, isInTraitBlock } from './unit';
import { optionsOf, symbolsOf, type Value } from './value';

interface UseResolution {
  targets: readonly Declaration[];
  confidence: Confidence;
  /**
   * The receiver's types, if known, which limit the overrides that the use may run. It is empty for `super`.
   */
  receivers?: readonly Declaration[] | undefined;
  /** The functions that a call reaches through the variable that it names. They may get other arguments. */
  wrapped?: readonly UseResolution[];
  unresolved?: UnresolvedUse['reason'] | undefined;
}

/** A name shared by more members than this, such as `get`, is too common to guess from. */
const maxGuesses = 8;
const nothing: UseResolution = { targets: [], confidence: 'certain' };

const asValue = (symbol: Declaration): Callable => ({ kind: 'symbol', symbol });
const scopeKeyOf = ({ path, fact }: Declaration) => `${path} ${fact.scope}`;

function receiversOf(evaluator: Evaluator, member: Value, unit: CompilationUnit, { target, kind }: UseFact) {
  const { expressions } = unit.facts;
  const node = expressions.at(target);
  const of = node?.[0] === 'member' ? node[1] : 0;
  if (expressions.at(of)?.[0] === 'super') return [];
  const holder = evaluator.evaluate(unit, of);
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
export function targetFinder(evaluator: Evaluator, hierarchy: Hierarchy, onlyCertain: boolean) {
  const { catalog, types } = evaluator;
  const absence = absenceOf(evaluator, hierarchy);
  const traitMethods = traitMethodFinder(evaluator);
  const includes = includesOf(catalog);
  const callablesNamed = memoize((name: string) =>
    replayed(catalog.eachSymbolNamed(name).filter(hasCallableKind)),
  );
  const extensionsNamed = memoize((name: string) =>
    catalog
      .unitsWith('extensionMethod', name)
      .flatMap(({ symbols }) => symbols)
      .filter((symbol) => symbol.name === name && symbol.fact.extensionMethod && hasCallableKind(symbol)),
  );

  function guess(
    unit: CompilationUnit,
    use: UseFact,
    unresolved: UseResolution['unresolved'],
  ): UseResolution {
    const unguessed = { targets: [], confidence: 'possible', unresolved } as const;
    if (onlyCertain) return unguessed;
    const candidates: Declaration[] = [];
    let preferred = 0;
    for (const symbol of callablesNamed(lastName(unit.facts, use.target)).values()) {
      const isCandidate =
        familyOf(symbol.unit.language) === familyOf(unit.language) &&
        (unit.isTest || !symbol.test) &&
        (symbol.kind === 'method' || (symbol.exported && use.kind === 'call'));
      if (!isCandidate) continue;
      candidates.push(symbol);
      // The other files that declare the name could only add to these, so they are not opened.
      if (isAlwaysChosen(symbol, use.arguments) && ++preferred > maxGuesses) return unguessed;
    }
    const targets = chooseOverloads(candidates, use.arguments);
    return targets.length > maxGuesses ? unguessed : { ...unguessed, targets };
  }

  function named(value: Value, unit: CompilationUnit, use: UseFact): Callable[] {
    const form = unit.facts.expressions.at(use.target)?.[0];
    return optionsOf(value).flatMap((option): Callable | [] => {
      if (option.kind === 'symbol') return option.viaVariable ? [] : option;
      if (option.kind === 'instance' && (form === 'super' || form === 'this' || form === 'instance'))
        return asValue(option.symbol);
      return [];
    });
  }

  /**
   * Returns the overloads that fit a use. A field may share the method's name, and the fitting overload may be in a
   * base class, even an external one.
   */
  function overloads(
    unit: CompilationUnit,
    use: UseFact,
    found: readonly Callable[],
  ): readonly Declaration[] {
    const all = found.map(({ symbol }) => symbol);
    if (use.arguments === undefined) return prefer(all, (symbol) => !hasCallableKind(symbol));
    const callables = found.filter(isCallable);
    const fitting = evaluator.overloads.withInherited(callables, use.arguments);
    const accessors = found.flatMap(({ accessor, symbol }) => (accessor ? symbol : []));
    const receiver = callables[0]?.receiver;
    const mayBeExternal =
      unit.language.overloadsByType && receiver?.kind === 'instance' && types.isOpen(receiver);
    const chosen =
      fitting.length > 1 || mayBeExternal ? byTypes(unit, use, fitting) : fitting.map(({ symbol }) => symbol);
    if (chosen.length > 0) return chosen.filter((symbol) => !symbol.unit.isStub);
    if (accessors.length > 0) return accessors;
    if (mayBeExternal) return [];
    return fitting.length > 0 ? fitting.map(({ symbol }) => symbol) : prefer(all, hasCallableKind);
  }

  function byTypes(unit: CompilationUnit, use: UseFact, callables: readonly Callable[]): Declaration[] {
    const values = use.arguments === 0 && unit.language.overloadsByType ? [] : use.argumentValues;
    const args = values?.map((arg) => () => evaluator.evaluate(unit, arg));
    return (args ? evaluator.overloads.byTypes(callables, args) : callables).map(({ symbol }) => symbol);
  }

  /** Chooses by the number of arguments and then by their types, unless those rule out every overload. */
  function best(
    unit: CompilationUnit,
    use: UseFact,
    symbols: readonly Declaration[],
  ): readonly Declaration[] {
    const chosen = chooseOverloads(symbols, use.arguments);
    const isOverloaded = chosen.length > 1 && chosen.every(hasCallableKind);
    const typed = isOverloaded ? byTypes(unit, use, chosen.map(asValue)) : [];
    return typed.length > 0 ? typed : chosen;
  }

  /** Checks that a symbol is not an extension which a file would have to import, and does not. */
  function isImported(unit: CompilationUnit, symbol: Declaration): boolean {
    const { fact, name } = symbol;
    if (!unit.language.importsExtensions || !fact.extensionMethod || fact.scope !== fileScope) return true;
    const { bindings, wildcards = [], namespace } = unit.scope(fileScope);
    const imported = [
      ...bindings.flatMap(({ alias, value }) =>
        alias && lastName(unit.facts, value) === name ? evaluator.evaluate(unit, value) : [],
      ),
      ...wildcards.map((source) => evaluator.member(evaluator.evaluate(unit, source), name, unit)),
    ];
    if (fact.fileOnly) return symbol.unit === unit;
    return (
      namespace === symbol.unit.scope(fileScope).namespace || imported.flatMap(symbolsOf).includes(symbol)
    );
  }

  function extensionMethods(unit: CompilationUnit, use: UseFact): UseResolution {
    if (onlyCertain || extensionsNamed(use.name).length === 0) return nothing;
    const targets = extensionsNamed(use.name).filter(
      (symbol) =>
        symbol.unit.language === unit.language &&
        isImported(unit, symbol) &&
        acceptsArguments(symbol, use.arguments),
    );
    return { targets, confidence: 'possible' };
  }

  /** Chooses among the members that one type has under a name, or among the symbols that a bare name may mean. */
  function choose(unit: CompilationUnit, use: UseFact, found: readonly Callable[]): UseResolution {
    const { language } = unit;
    const inSight = (symbols: readonly Declaration[]) =>
      language.includes ? includes.visible(unit, symbols) : symbols;
    const visible = inSight(found.map(({ symbol }) => symbol));
    const all = language.includes && visible.length > 0 ? visible.map(asValue) : found;
    const symbols = language.implicitThis ? overloads(unit, use, all) : all.map(({ symbol }) => symbol);
    const own = [...new Set(symbols)].filter((symbol) => !symbol.unit.isStub);
    const chosen = language.implicitThis ? chooseOverloads(own, use.arguments) : best(unit, use, own);
    const built = use.kind === 'call' ? chosen.find((symbol) => symbol.kind === 'class') : undefined;
    const constructors = best(unit, use, built ? inSight(types.constructorsOf(instanceOf(built))) : []);
    // A getter with its setter, or a type and a value of one name, do not make a use ambiguous.
    const candidates = [
      ...chosen.filter((symbol) => !hasMembers(symbol) && symbol.kind !== 'type'),
      ...constructors,
    ];
    const isUncertain = visible.length === 0 || chosen.some(({ fact }) => fact.conditionalFallback);
    const origins = new Set(
      candidates.map((symbol) => (language.implicitThis ? symbol : scopeKeyOf(symbol))),
    );
    const areVariants = language.buildVariants && !candidates.some(isInTraitBlock);
    const isAmbiguous =
      origins.size > 1 && !areVariants && (language.implicitThis || !hierarchy.areFamily(candidates));
    return {
      targets: [...chosen, ...constructors.filter((symbol) => !symbol.unit.isStub)],
      confidence: isAmbiguous || isUncertain ? 'possible' : 'certain',
    };
  }

  /** A use of a union's member is a use of that member in each of its types, as a call through a base is. */
  function chooseInEachType(unit: CompilationUnit, use: UseFact, found: readonly Callable[]): UseResolution {
    const isMember = unit.facts.expressions.at(use.target)?.[0] === 'member';
    const typeOf = ({ receiver, symbol }: Callable) =>
      receiver?.kind === 'instance'
        ? receiver.symbol
        : symbol.kind === 'method' || symbol.kind === 'field'
          ? scopeKeyOf(symbol)
          : '';
    const types = isMember && found.length > 1 ? [...Map.groupBy(found, typeOf).values()] : [found];
    const choices = types.map((members) => choose(unit, use, members));
    return {
      targets: [...new Set(choices.flatMap(({ targets }) => targets))],
      confidence: choices.every(({ confidence }) => confidence === 'certain') ? 'certain' : 'possible',
    };
  }

  /** Follows a call of a variable to the function that it holds, through other names and wrappers. */
  function wrappedBy(
    use: UseFact,
    { targets, confidence }: UseResolution,
    passed: readonly Declaration[] = [],
  ): UseResolution[] {
    return targets.flatMap((variable) => {
      const { unit, fact } = variable;
      const isRun = use.kind === 'call' || (use.kind === 'reference' && fact.injects);
      if (fact.wraps === undefined || !isRun || passed.includes(variable)) return [];
      const inner: UseFact = { ...use, kind: 'call', target: fact.wraps, arguments: null };
      const held = chooseInEachType(unit, inner, named(evaluator.evaluate(unit, fact.wraps), unit, inner));
      // A wrapper whose result is used as a JSX element is a higher-order component, which renders its argument.
      const isKnown = confidence === 'certain' && (!fact.hasUnknownWrapper || use.arguments === undefined);
      const step = { ...held, confidence: isKnown ? held.confidence : 'possible' } as const;
      const called = step.targets.filter((symbol) => hasCallableKind(symbol) || symbol.kind === 'class');
      return [{ ...step, targets: called }, ...wrappedBy(use, step, [...passed, variable])];
    });
  }

  /** A keyword argument names a field only in a call of a class that has no constructor of its own. */
  function takesFields(unit: CompilationUnit, use: UseFact): boolean {
    const node = unit.facts.expressions.at(use.target);
    const type = evaluator.evaluate(unit, node?.[0] === 'member' ? node[1] : 0);
    return (
      type.kind === 'symbol' &&
      type.symbol.kind === 'class' &&
      !type.viaVariable &&
      types.constructorsOf(instanceOf(type.symbol)).length === 0 &&
      !types.find(instanceOf(type.symbol), '__new__')
    );
  }

  return (unit: CompilationUnit, use: UseFact): UseResolution => {
    if (use.keyword && !takesFields(unit, use)) return nothing;
    const value = evaluator.evaluate(unit, use.target);
    const isMember = unit.facts.expressions.at(use.target)?.[0] === 'member';
    const isUndeclared = value.kind === 'external' && value.origin === 'undeclared';
    const isAbsent = isUndeclared || (value.kind === 'missing' && value.inModule);
    const statics = isAbsent && unit.language.includes ? includes.statics(unit, use.name) : [];
    if (statics.length > 0) return choose(unit, use, statics.map(asValue));
    if (isUndeclared) return { ...nothing, unresolved: onlyCertain ? 'unknown' : absence.ofName(unit, use) };
    const isForeign =
      unit.language.traits && use.kind === 'call' && (value.kind === 'external' || value.kind === 'missing');
    const given = isForeign ? traitMethods(unit, use) : undefined;
    if (given?.methods.length)
      return { targets: given.methods, confidence: given.isSure ? 'certain' : 'possible', receivers: [] };
    if (value.kind === 'external')
      return isMember && use.kind === 'call' ? extensionMethods(unit, use) : nothing;
    if (value.kind === 'missing' || value.kind === 'unknown') {
      const unresolved =
        value.kind === 'missing' && !onlyCertain ? absence.ofMember(unit, use, value) : 'unknown';
      return isMember && !isAbsent && !use.keyword
        ? guess(unit, use, unresolved)
        : { ...nothing, unresolved };
    }
    const direct = chooseInEachType(
      unit,
      use,
      prefer(named(value, unit, use), ({ symbol }) => isImported(unit, symbol)),
    );
    return {
      ...direct,
      wrapped: wrappedBy(use, direct),
      receivers: receiversOf(evaluator, value, unit, use),
    };
  };
}
