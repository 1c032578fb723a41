import { lastName } from '../parse/summarize';
import { prefer } from '../prefer';
import type { Arguments, Callable, Evaluator, Overloads } from './evaluator';
import { type Fit, fitOf, isSameType } from './fit';
import { instanceOf } from './types';
import { type Declaration, hasCallableKind, hasMembers, isInTraitBlock } from './unit';
import { optionsOf, union, unknownValue, type Value } from './value';

/** One way to pass a call's arguments to an overload. */
interface Match {
  callable: Callable;
  /** The type that each argument is passed as. */
  types: readonly Value[];
  /** An overload is considered only if none fits in an earlier phase: 0 as it is, 1 with boxing, 2 with a list of arguments. */
  phase: number;
  isSure: boolean;
}

export const isCallable = (value: Value): value is Callable =>
  value.kind === 'symbol' && hasCallableKind(value.symbol);

export const acceptsArguments = ({ arity }: Declaration, count: number | null | undefined) =>
  typeof count !== 'number' || !arity || (count >= arity.min && count <= (arity.max ?? count));

/**
 * Chooses among overloads. It prefers those that accept this many arguments, then definitions over
 * declarations, then a type's own methods over its trait implementations.
 */
export function chooseOverloads(symbols: readonly Declaration[], count: number | null | undefined) {
  // Default arguments may be written only on the prototype.
  const prototypes = symbols.filter(
    (symbol) => symbol.fact.declarationOnly && acceptsArguments(symbol, count),
  );
  const fitting = prefer(
    symbols,
    (symbol) =>
      acceptsArguments(symbol, count) || prototypes.some(({ arity }) => arity?.max === symbol.arity?.max),
  );
  const defined = prefer(fitting, ({ fact }) => !fact.declarationOnly);
  return prefer(defined, (symbol) => !isInTraitBlock(symbol));
}

/** Checks whether `chooseOverloads` keeps a symbol, whatever the others are. */
export const isAlwaysChosen = (symbol: Declaration, count: number | null | undefined) =>
  acceptsArguments(symbol, count) && !symbol.fact.declarationOnly && !isInTraitBlock(symbol);

function parameterNames({ unit: { facts }, fact }: Declaration): string {
  const signature = facts.expressions.at(fact.value ?? 0);
  const [, , ...parameters] = signature?.[0] === 'function' ? signature : [];
  return parameters.map((parameter) => lastName(facts, parameter)).join();
}

export class OverloadResolver implements Overloads {
  constructor(readonly evaluator: Evaluator) {}

  #parametersOf({
    symbol: { unit, fact },
    substitution,
  }: Pick<Callable, 'symbol' | 'substitution'>): Value[] {
    const signature = unit.facts.expressions.at(fact.value ?? 0);
    const [, , ...parameters] = signature?.[0] === 'function' ? signature : [];
    return parameters.map((parameter) => this.evaluator.evaluate(unit, parameter, substitution));
  }

  mayMatch(
    one: Pick<Callable, 'symbol' | 'substitution'>,
    other: Pick<Callable, 'symbol' | 'substitution'>,
  ): boolean {
    const [ones, others] = [this.#parametersOf(one), this.#parametersOf(other)];
    return (
      ones.length === others.length &&
      ones.every((type, at) => isSameType(type, others[at] ?? unknownValue) !== false)
    );
  }

  withInherited(found: readonly Callable[], count: number | null): Callable[] {
    const { types } = this.evaluator;
    const fitting = found.filter(({ symbol }) => acceptsArguments(symbol, count));
    const [first] = found;
    // In C++, a name hides those of every base.
    const isInherited = first && first.symbol.kind !== 'constructor' && !first.symbol.unit.language.includes;
    const owner = isInherited && types.ownerOf(first.symbol);
    if (!first || !owner) return [...found];
    const receiver = first.receiver?.kind === 'instance' ? first.receiver : instanceOf(owner);
    for (const base of types.linearize(receiver)) {
      if (base.kind !== 'instance' || base.symbol === owner) continue;
      if (base.symbol.unit.isStub && !owner.unit.language.overloadsByType) continue;
      const isOverridden = (inherited: Callable) =>
        fitting.some((own) =>
          owner.unit.language.overloadsByType
            ? this.mayMatch(own, inherited)
            : // A generic base's signatures use its type parameters, so their names cannot be compared.
              base.symbol.fact.typeParameters?.length ||
              parameterNames(own.symbol) === parameterNames(inherited.symbol),
        );
      const inherited = optionsOf(types.own(base, first.symbol.name) ?? unknownValue).filter(isCallable);
      fitting.push(
        ...inherited
          .filter((one) => acceptsArguments(one.symbol, count) && !isOverridden(one))
          .map((one) => ({ ...one, receiver })),
      );
    }
    return fitting;
  }

  byTypes(callables: readonly Callable[], args: Arguments): Callable[] {
    const { evaluator } = this;
    const given = args.map((arg) =>
      union(prefer(optionsOf(arg()), (one) => !isCallable(one)).map((one) => this.#held(one))),
    );
    const matches = callables.flatMap((callable) => this.#matchesOf(callable, given));
    const phase = Math.min(...matches.flatMap((match) => (match.isSure ? match.phase : [])));
    const rivals = matches.filter((match) => match.phase <= phase);
    const isAsSpecific = (one: Match, other: Match) =>
      one.types.every((type, at) => {
        const [argument = unknownValue, rival = unknownValue] = [given[at], other.types[at]];
        return isSameType(argument, type) || fitOf(evaluator, type, rival) === 'yes';
      });
    // If the two differ only where one of them surely fits, it fits whenever its rival does.
    const fitsIf = (one: Match, other: Match) =>
      one.types.every(
        (type, at) =>
          isSameType(type, other.types[at] ?? unknownValue) ||
          fitOf(evaluator, given[at] ?? unknownValue, type) !== 'maybe',
      );
    const isBetter = (one: Match, other: Match) =>
      one.phase < other.phase ||
      (one.phase === other.phase && isAsSpecific(one, other) && !isAsSpecific(other, one));
    const best = rivals.filter(
      (match) => !rivals.some((other) => isBetter(other, match) && fitsIf(other, match)),
    );
    return [...new Set(best.map(({ callable }) => callable))];
  }

  /** Returns the value of a field. A type parameter is kept, since even with no bound it says more than `unknown`. */
  #held(value: Value): Value {
    if (
      value.kind !== 'symbol' ||
      hasCallableKind(value.symbol) ||
      hasMembers(value.symbol) ||
      value.accessor
    )
      return value;
    const declared = this.evaluator.evaluate(
      value.symbol.unit,
      value.symbol.fact.value ?? 0,
      value.substitution,
    );
    return declared.kind === 'variable' ? declared : this.evaluator.dereference(value);
  }

  #matchesOf(callable: Callable, given: readonly Value[]): Match[] {
    const { evaluator } = this;
    const declared = this.#parametersOf(callable);
    const match = (types: readonly Value[], isSpread: boolean): Match[] => {
      const fits: Fit[] = given.map((argument, at) => fitOf(evaluator, argument, types[at] ?? unknownValue));
      if (fits.includes('no')) return [];
      const phase = isSpread ? 2 : Number(fits.includes('converted'));
      return [{ callable, types, phase, isSure: !fits.includes('maybe') }];
    };
    const last = declared.length - 1;
    const spread = () =>
      given.map(
        (_, at) =>
          (at < last ? declared[at] : evaluator.item(declared[last] ?? unknownValue, 0)) ?? unknownValue,
      );
    return [
      ...(declared.length === given.length ? match(declared, false) : []),
      ...(callable.symbol.arity?.max === null ? match(spread(), true) : []),
    ];
  }
}
