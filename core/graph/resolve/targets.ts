import type { UseFact } from '../facts';
import type { Confidence, UnresolvedUse } from '../graph';
import { lastName } from '../parse/summarize';
import { chooseOverloads } from './calls';
import type { Evaluator } from './evaluate';
import { remember } from './remember';
import { instanceOf } from './types';
import { type Declaration, hasMembers, isCallable, type Unit } from './unit';
import { optionsOf, type Value } from './value';

export interface Resolution {
  targets: readonly Declaration[];
  confidence: Confidence;
  unresolved?: UnresolvedUse['reason'];
}

/** A name that more members than this have, such as `get`, is no evidence for any of them. */
const maxGuesses = 8;
const nothing: Resolution = { targets: [], confidence: 'certain' };

/** Decides which symbols a use means, and how surely. */
export function targetFinder(evaluator: Evaluator) {
  const { catalog, types } = evaluator;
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

  return (unit: Unit, use: UseFact): Resolution => {
    const value = evaluator.evaluate(unit, use.target);
    const isMember = unit.facts.expressions[use.target]?.[0] === 'member';
    if (value.kind === 'outside')
      return value.origin === 'undeclared' ? { ...nothing, unresolved: 'undeclared' } : nothing;
    if (value.kind === 'missing' && value.inModule) return { ...nothing, unresolved: 'missing' };
    if (value.kind === 'missing' || value.kind === 'unknown')
      return isMember ? guess(unit, use, value.kind) : { ...nothing, unresolved: value.kind };

    const all = [...new Set(named(value, unit, use))].filter((symbol) => !symbol.unit.isLibrary);
    const chosen = chooseOverloads(all, use.arguments);
    const built = use.kind === 'call' ? chosen.find((symbol) => symbol.kind === 'class') : undefined;
    const constructors = chooseOverloads(built ? types.constructorsOf(instanceOf(built)) : [], use.arguments);
    // A getter and its setter, or a type and a value of one name, are one thing to a reader.
    const rivals = [
      ...chosen.filter((symbol) => !hasMembers(symbol) && symbol.kind !== 'type'),
      ...constructors,
    ];
    const places = new Set(
      rivals.map((symbol) => (unit.language.implicitThis ? symbol : `${symbol.path} ${symbol.fact.scope}`)),
    );
    return {
      targets: [...chosen, ...constructors.filter((symbol) => !symbol.unit.isLibrary)],
      confidence: places.size > 1 ? 'possible' : 'certain',
    };
  };
}
