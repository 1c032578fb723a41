import type { Evaluator } from './evaluate';
import { instanceOf } from './types';
import { type Declaration, hasMembers, isCallable, type Unit } from './unit';
import {
  either,
  keyOf,
  mapOptions,
  optionsOf,
  outsideValue,
  unknownValue,
  type Value,
  withArguments,
} from './value';

/** Arguments are worked out only when a generic function needs them. */
type Arguments = readonly (() => Value)[];

const maxInferenceDepth = 4;

export const prefer = (all: readonly Declaration[], test: (symbol: Declaration) => boolean) =>
  all.some(test) ? all.filter(test) : all;

export const takes = ({ arity }: Declaration, count: number | null | undefined) =>
  typeof count !== 'number' || !arity || (count >= arity.min && count <= (arity.max ?? count));

/**
 * Of several overloads, those that take this many arguments; of those, definitions before declarations, and
 * a type's own methods before those that it has for a trait's sake.
 */
export function chooseOverloads(symbols: readonly Declaration[], count: number | null | undefined) {
  // Default arguments may be written only on the prototype.
  const prototypes = symbols.filter((symbol) => symbol.fact.declarationOnly && takes(symbol, count));
  const fitting = prefer(
    symbols,
    (symbol) => takes(symbol, count) || prototypes.some(({ arity }) => arity?.max === symbol.arity?.max),
  );
  const defined = prefer(fitting, ({ fact }) => !fact.declarationOnly);
  return prefer(defined, ({ unit, fact }) => !unit.scope(fact.scope).extension?.bases?.length);
}

/** What calls give back, and what they pass to their callbacks. */
export class Calls {
  constructor(readonly evaluator: Evaluator) {}

  result(callee: Value, args: Arguments, from: Unit): Value {
    const options = optionsOf(this.evaluator.open(callee));
    const callables = options.flatMap((option) =>
      option.kind === 'symbol' && isCallable(option.symbol) ? option.symbol : [],
    );
    const chosen = chooseOverloads(callables, args.length);
    const kept = options.filter(
      (option) => option.kind !== 'symbol' || !isCallable(option.symbol) || chosen.includes(option.symbol),
    );
    return either(kept.map((option) => this.#resultOf(option, args, from)));
  }

  parameter(callee: Value, position: number): Value {
    const { evaluator } = this;
    return mapOptions(evaluator.open(callee), (option) => {
      if (option.kind === 'function')
        return evaluator.evaluate(option.unit, option.parameters[position] ?? 0, option.given);
      if (option.kind === 'outside') return this.#fromOutside(option.args ?? [unknownValue]);
      if (option.kind !== 'symbol') return unknownValue;
      const { symbol, given } = option;
      const [callable] = hasMembers(symbol) ? evaluator.types.constructorsOf(instanceOf(symbol)) : [symbol];
      if (!callable || !isCallable(callable)) return unknownValue;
      const signature = evaluator.evaluate(callable.unit, callable.fact.value ?? 0, given);
      return signature.kind === 'function' ? this.parameter(signature, position) : unknownValue;
    });
  }

  #resultOf(callee: Value, args: Arguments, from: Unit): Value {
    const { evaluator } = this;
    if (callee.kind === 'function') return evaluator.evaluate(callee.unit, callee.returns, callee.given);
    if (callee.kind === 'outside')
      return this.#fromOutside([...(callee.args ?? []), ...args.map((arg) => arg())]);
    if (callee.kind !== 'symbol') return unknownValue;
    const { symbol, receiver } = callee;
    const { unit, fact } = symbol;
    if (!isCallable(symbol)) {
      const typeArguments = (fact.typeParameters ?? []).map(
        (parameter) => callee.given?.variables.get(keyOf(unit, parameter)) ?? unknownValue,
      );
      return evaluator.instantiate(callee, typeArguments, from);
    }
    const signature = unit.facts.expressions[fact.value ?? 0];
    if (signature?.[0] !== 'function') return unknownValue;
    const [, returns, ...parameters] = signature;
    if (receiver && unit.facts.expressions[returns]?.[0] === 'this') return receiver;
    if (!fact.typeParameters?.length) return evaluator.evaluate(unit, returns, callee.given);
    const inferred = new Map<number, Value>();
    for (const [position, parameter] of parameters.entries())
      this.#infer(evaluator.evaluate(unit, parameter, callee.given), args[position], inferred, 0);
    const typeArguments = fact.typeParameters.map(
      (parameter) => inferred.get(keyOf(unit, parameter)) ?? unknownValue,
    );
    return evaluator.evaluate(unit, returns, withArguments(symbol, typeArguments, callee.given));
  }

  /** Outside code can hand back the repository's values only if it was given some. */
  #fromOutside(inputs: readonly Value[]): Value {
    const isOutside = (value: Value): boolean =>
      optionsOf(this.evaluator.open(value)).every(
        (option) => option.kind === 'outside' && (option.args ?? []).every(isOutside),
      );
    return inputs.every(isOutside) ? outsideValue : unknownValue;
  }

  #infer(
    expected: Value,
    actual: (() => Value) | undefined,
    inferred: Map<number, Value>,
    depth: number,
  ): void {
    if (!actual || depth > maxInferenceDepth) return;
    const { evaluator } = this;
    for (const option of optionsOf(expected)) {
      if (option.kind === 'variable' && (inferred.get(option.key)?.kind ?? 'unknown') === 'unknown') {
        inferred.set(
          option.key,
          mapOptions(evaluator.open(actual()), (value) =>
            value.kind === 'symbol' ? { ...value, held: true } : value,
          ),
        );
      } else if (option.kind === 'function') {
        const returns = evaluator.evaluate(option.unit, option.returns, option.given);
        this.#infer(returns, () => this.result(actual(), [], option.unit), inferred, depth + 1);
      } else if ((option.kind === 'instance' || option.kind === 'outside') && option.args?.length) {
        for (const [position, arg] of option.args.entries()) {
          const given = () =>
            mapOptions(evaluator.open(actual()), (value) =>
              value.kind === 'tuple'
                ? either(value.items)
                : ('args' in value && value.args?.[position]) || unknownValue,
            );
          this.#infer(arg, given, inferred, depth + 1);
        }
      }
    }
  }
}
