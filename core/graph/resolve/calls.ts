import { prefer } from '../prefer';
import type { Evaluator } from './evaluate';
import { instanceOf } from './types';
import { type CompilationUnit, type Declaration, hasCallableKind, hasMembers } from './unit';
import {
  expressionKey,
  externalValue,
  mapOptions,
  optionsOf,
  union,
  unknownValue,
  type Value,
  withTypeArguments,
} from './value';

/** A call's arguments. They are evaluated lazily, because only generic and external functions need them. */
type Arguments = readonly (() => Value)[];

const maxInferenceDepth = 4;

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
  return prefer(defined, ({ unit, fact }) => !unit.scope(fact.scope).extension?.bases?.length);
}

/** Infers the results of calls and the parameter types of callbacks. */
export class CallResolver {
  constructor(readonly evaluator: Evaluator) {}

  result(callee: Value, args: Arguments, from: CompilationUnit): Value {
    const options = optionsOf(this.evaluator.dereference(callee));
    const callables = options.flatMap((option) =>
      option.kind === 'symbol' && hasCallableKind(option.symbol) ? option.symbol : [],
    );
    const chosen = chooseOverloads(callables, args.length);
    const kept = options.filter(
      (option) =>
        option.kind !== 'symbol' || !hasCallableKind(option.symbol) || chosen.includes(option.symbol),
    );
    return union(kept.map((option) => this.#resultOf(option, args, from)));
  }

  parameter(callee: Value, position: number): Value {
    const { evaluator } = this;
    return mapOptions(evaluator.dereference(callee), (option) => {
      if (option.kind === 'function')
        return evaluator.evaluate(option.unit, option.parameters[position] ?? 0, option.substitution);
      if (option.kind === 'external') return this.#fromExternal(option.args ?? [unknownValue]);
      if (option.kind !== 'symbol') return unknownValue;
      const { symbol, substitution } = option;
      const [callable] = hasMembers(symbol) ? evaluator.types.constructorsOf(instanceOf(symbol)) : [symbol];
      if (!callable || !hasCallableKind(callable)) return unknownValue;
      const signature = evaluator.evaluate(callable.unit, callable.fact.value ?? 0, substitution);
      return signature.kind === 'function' ? this.parameter(signature, position) : unknownValue;
    });
  }

  #resultOf(callee: Value, args: Arguments, from: CompilationUnit): Value {
    const { evaluator } = this;
    if (callee.kind === 'function')
      return evaluator.evaluate(callee.unit, callee.returns, callee.substitution);
    if (callee.kind === 'external')
      return this.#fromExternal([...(callee.args ?? []), ...args.map((arg) => arg())]);
    if (callee.kind !== 'symbol') return unknownValue;
    const { symbol, receiver } = callee;
    const { unit, fact } = symbol;
    if (!hasCallableKind(symbol)) {
      const typeArguments = (fact.typeParameters ?? []).map(
        (parameter) => callee.substitution?.variables.get(expressionKey(unit, parameter)) ?? unknownValue,
      );
      return evaluator.instantiate(callee, typeArguments, from);
    }
    const signature = unit.facts.expressions[fact.value ?? 0];
    if (signature?.[0] !== 'function') return unknownValue;
    const [, returns, ...parameters] = signature;
    if (receiver && unit.facts.expressions[returns]?.[0] === 'this') return receiver;
    if (!fact.typeParameters?.length) return evaluator.evaluate(unit, returns, callee.substitution);
    const inferred = new Map<number, Value>();
    for (const [position, parameter] of parameters.entries())
      this.#infer(evaluator.evaluate(unit, parameter, callee.substitution), args[position], inferred, 0);
    const typeArguments = fact.typeParameters.map(
      (parameter) => inferred.get(expressionKey(unit, parameter)) ?? unknownValue,
    );
    return evaluator.evaluate(unit, returns, withTypeArguments(symbol, typeArguments, callee.substitution));
  }

  /**
   * Returns the result of calling external code. It can return one of the repository's values only if it was
   * passed one.
   */
  #fromExternal(inputs: readonly Value[]): Value {
    const isExternal = (value: Value): boolean =>
      optionsOf(this.evaluator.dereference(value)).every(
        (option) => option.kind === 'external' && (option.args ?? []).every(isExternal),
      );
    return inputs.every(isExternal) ? externalValue : unknownValue;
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
          mapOptions(evaluator.dereference(actual()), (value) =>
            value.kind === 'symbol' ? { ...value, viaVariable: true } : value,
          ),
        );
      } else if (option.kind === 'function') {
        const returns = evaluator.evaluate(option.unit, option.returns, option.substitution);
        this.#infer(returns, () => this.result(actual(), [], option.unit), inferred, depth + 1);
      } else if ((option.kind === 'instance' || option.kind === 'external') && option.args?.length) {
        for (const [position, arg] of option.args.entries()) {
          const actualArgument = () =>
            mapOptions(evaluator.dereference(actual()), (value) =>
              value.kind === 'tuple'
                ? union(value.items)
                : ('args' in value && value.args?.[position]) || unknownValue,
            );
          this.#infer(arg, actualArgument, inferred, depth + 1);
        }
      }
    }
  }
}
