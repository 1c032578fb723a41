import { callKey } from '../facts';
import { prefer } from '../prefer';
import type { Arguments, Callable, Calls, Evaluator } from './evaluator';
import { acceptsArguments, chooseOverloads, isCallable } from './overloads';
import { instanceOf } from './types';
import { type CompilationUnit, type Declaration, hasCallableKind, hasMembers } from './unit';
import {
  expressionKey,
  externalValue,
  mapOptions,
  optionsOf,
  type Substitution,
  union,
  unknownValue,
  type Value,
  type ValueOf,
  withTypeArguments,
} from './value';

const maxInferenceDepth = 4;
/** A library may have dozens of call signatures of one length, which differ only in details. */
const maxSignatures = 4;

const hasRest = ({ unit, parameters }: ValueOf<'function'>) =>
  unit.facts.expressions.at(parameters.at(-1) ?? 0)?.[0] === 'rest';

export class CallResolver implements Calls {
  constructor(readonly evaluator: Evaluator) {}

  result(callee: Value, args: Arguments, from: CompilationUnit): Value {
    return union(
      this.#callees(callee, args.length, args).map((option) => this.#resultOf(option, args, from)),
    );
  }

  parameter(callee: Value, position: number): Value {
    return union(this.#callees(callee).map((option) => this.#parameterOf(option, position, [])));
  }

  argument(callee: Value, count: number, earlier: Arguments): Value {
    return union(
      this.#callees(callee, count).map((option) => this.#parameterOf(option, earlier.length, earlier)),
    );
  }

  /** Returns what calling a value runs: the overloads that fit, or the call signatures of its type. */
  #callees(callee: Value, count?: number, args?: Arguments): readonly Value[] {
    const options = optionsOf(this.evaluator.dereference(callee));
    const callables = options.filter(isCallable);
    const [first] = callables;
    const chosen = count === undefined ? callables : this.#overloads(callables, count, args);
    // A field may share a method's name.
    const accessors = optionsOf(callee).flatMap(
      (option) => (option.kind === 'symbol' && option.accessor) || [],
    );
    if (accessors.length > 0 && !chosen.some(({ symbol }) => acceptsArguments(symbol, count)))
      return accessors;
    if (first?.symbol.unit.language.implicitThis) return chosen;
    return [
      ...chosen,
      ...options.flatMap((option) => (isCallable(option) ? [] : this.#signatures(option, count))),
    ];
  }

  #overloads(found: readonly Callable[], count: number, args: Arguments | undefined): readonly Callable[] {
    const { overloads } = this.evaluator;
    const language = found[0]?.symbol.unit.language;
    const all =
      language?.implicitThis && language.overloadsByType ? overloads.withInherited(found, count) : found;
    if (all.length < 2) return all;
    // Overload signatures say more about the result than their implementation does.
    const signatures = all.filter(
      ({ symbol }) => symbol.fact.declarationOnly && acceptsArguments(symbol, count),
    );
    if (signatures.length > 0 && language?.narrows) return signatures;
    const symbols = chooseOverloads(
      all.map(({ symbol }) => symbol),
      count,
    );
    const chosen = all.filter(({ symbol }) => symbols.includes(symbol));
    const typed =
      args && chosen.length > 1 && language?.overloadsByType ? overloads.byTypes(chosen, args) : [];
    return typed.length > 0 ? typed : chosen;
  }

  #signatures(value: Value, count: number | undefined): readonly Value[] {
    const { names, types } = this.evaluator;
    const found =
      value.kind === 'instance'
        ? types.find(value, callKey)
        : value.kind === 'record' &&
          names.own(value.unit, value.scope, { name: callKey }, value.substitution);
    if (!found) return [value];
    const all = optionsOf(found);
    if (count === undefined) return all.slice(0, maxSignatures);
    const fitting = prefer(
      all,
      (one) => one.kind !== 'function' || one.parameters.length >= count || hasRest(one),
    );
    return prefer(
      fitting,
      (one) => one.kind === 'function' && (one.parameters.length === count || hasRest(one)),
    ).slice(0, maxSignatures);
  }

  #parameterOf(callee: Value, position: number, earlier: Arguments): Value {
    const { evaluator } = this;
    if (callee.kind === 'function') {
      const { unit, parameters, substitution } = callee;
      const last = parameters.length - 1;
      const isRest = position >= last && hasRest(callee);
      const type = evaluator.evaluate(unit, parameters[isRest ? last : position] ?? 0, substitution);
      return isRest ? evaluator.item(type, position - last) : type;
    }
    if (callee.kind === 'external') return this.#fromExternal(callee.args ?? [unknownValue]);
    if (callee.kind !== 'symbol') return unknownValue;
    const { symbol } = callee;
    const callables = hasMembers(symbol) ? evaluator.types.constructorsOf(instanceOf(symbol)) : [symbol];
    return union(
      callables.filter(hasCallableKind).map((callable) => {
        const substitution = this.#inferred(symbol, callable, earlier, callee.substitution);
        const signature = evaluator.evaluate(callable.unit, callable.fact.value ?? 0, substitution);
        return signature.kind === 'function' ? this.#parameterOf(signature, position, []) : unknownValue;
      }),
    );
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
      const isGeneric = symbol.kind === 'class' && fact.typeParameters?.length && args.length > 0;
      const [own] = isGeneric
        ? chooseOverloads(evaluator.types.constructorsOf(instanceOf(symbol)), args.length)
        : [];
      const substitution = own ? this.#inferred(symbol, own, args, callee.substitution) : callee.substitution;
      const typeArguments = (fact.typeParameters ?? []).map(
        (parameter) => substitution?.variables.get(expressionKey(unit, parameter)) ?? unknownValue,
      );
      return evaluator.instantiate(callee, typeArguments, from);
    }
    const signature = unit.facts.expressions.at(fact.value ?? 0);
    if (signature?.[0] !== 'function') return unknownValue;
    if (receiver && unit.facts.expressions.at(signature[1])?.[0] === 'this') return receiver;
    return evaluator.evaluate(unit, signature[1], this.#inferred(symbol, symbol, args, callee.substitution));
  }

  /** Adds the type arguments of `generic` that follow from passing these arguments to `callable`. */
  #inferred(
    generic: Declaration,
    callable: Declaration,
    args: Arguments,
    substitution: Substitution | undefined,
  ) {
    const { typeParameters } = generic.fact;
    if (!typeParameters?.length || args.length === 0) return substitution;
    const signature = this.evaluator.evaluate(callable.unit, callable.fact.value ?? 0, substitution);
    if (signature.kind !== 'function') return substitution;
    const inferred = new Map<number, Value>();
    for (const [position, arg] of args.entries())
      this.#infer(this.#parameterOf(signature, position, []), arg, inferred, 0);
    const typeArguments = typeParameters.map(
      (parameter) => inferred.get(expressionKey(generic.unit, parameter)) ?? unknownValue,
    );
    return withTypeArguments(generic, typeArguments, substitution);
  }

  /**
   * Returns the result of calling external code. It can return one of the repository's values only if it was
   * passed one.
   */
  #fromExternal(inputs: readonly Value[]): Value {
    const isExternal = (value: Value): boolean =>
      optionsOf(this.evaluator.dereference(value)).every((option) =>
        option.kind === 'instance'
          ? option.symbol.unit.isStub &&
            option.args.length >= (option.symbol.fact.typeParameters?.length ?? 0) &&
            option.args.every(isExternal)
          : option.kind === 'external' && (option.args ?? []).every(isExternal),
      );
    return inputs.every(isExternal) ? externalValue : unknownValue;
  }

  /** Returns the type arguments that a value has when it is seen as a value of the expected type. */
  #typeArgumentsAs(expected: Value, value: Value): readonly Value[] {
    if (value.kind === 'tuple') return [union(value.items)];
    const base =
      value.kind === 'instance' &&
      expected.kind === 'instance' &&
      this.evaluator.types
        .linearize(value)
        .find((type) => type.kind === 'instance' && type.symbol === expected.symbol);
    const seen = base || value;
    return ('args' in seen && seen.args) || [];
  }

  #infer(expected: Value, actual: () => Value, inferred: Map<number, Value>, depth: number): void {
    if (depth > maxInferenceDepth) return;
    const { evaluator } = this;
    const held = () => evaluator.dereference(actual());
    const isFunction = (value: Value) => value.kind === 'function' || isCallable(value);
    // In `T | (() => T)`, the option with more structure is tried first.
    for (const option of optionsOf(expected).toSorted(
      (a, b) => Number(a.kind === 'variable') - Number(b.kind === 'variable'),
    )) {
      if (option.kind === 'variable' && (inferred.get(option.key)?.kind ?? 'unknown') === 'unknown') {
        inferred.set(
          option.key,
          mapOptions(held(), (value) => (value.kind === 'symbol' ? { ...value, viaVariable: true } : value)),
        );
      } else if (option.kind === 'function') {
        const returns = evaluator.evaluate(option.unit, option.returns, option.substitution);
        this.#infer(returns, () => this.result(actual(), [], option.unit), inferred, depth + 1);
      } else if (option.kind === 'tuple') {
        for (const [position, item] of option.items.entries())
          this.#infer(item, () => evaluator.item(actual(), position), inferred, depth + 1);
      } else if ((option.kind === 'instance' || option.kind === 'external') && option.args?.length) {
        const [signature] = this.#signatures(option, undefined);
        if (signature?.kind === 'function' && optionsOf(held()).some(isFunction)) {
          this.#infer(signature, actual, inferred, depth + 1);
          continue;
        }
        for (const [position, arg] of option.args.entries()) {
          const given = () =>
            mapOptions(held(), (value) => this.#typeArgumentsAs(option, value)[position] ?? unknownValue);
          this.#infer(arg, given, inferred, depth + 1);
        }
      }
    }
  }
}
