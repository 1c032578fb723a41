import { posix } from 'node:path';
import { callKey } from '../facts';
import type { Evaluator } from './evaluator';
import type { CompilationUnit, Declaration } from './unit';
import { externalValue, optionsOf, union, unknownValue, type Value, type ValueOf } from './value';

/**
 * Whether an argument can be passed for a parameter: as it is, after boxing or unboxing, or not at all.
 *
 * The rules that differ by language come from its stubs. A primitive type is a class whose name starts with `$`, and
 * extends the types that it widens to. The member `$converted` is a type's boxed or unboxed form, `$null` is the type
 * of `null`, and `Object` takes anything. A stub lists all of its supertypes, and is `final` if it has no subtypes.
 */
export type Fit = 'yes' | 'converted' | 'maybe' | 'no';

const stubName = (value: Value) =>
  value.kind === 'instance' && value.symbol.unit.isStub ? value.symbol.name : '';
const isPrimitive = (value: Value) => /^\$(?!null)/.test(stubName(value));
const placeOf = ({ path, container, name }: Declaration) => `${posix.dirname(path)} ${container} ${name}`;
const isTop = (value: Value) => stubName(value) === 'Object';
const mayHaveExternalSubtypes = ({ unit, signature }: Declaration) =>
  unit.isStub && !/\bfinal\b/.test(signature);

function fitOfFunction(evaluator: Evaluator, argument: Value, parameter: ValueOf<'instance'>): Fit {
  if (parameter.symbol.kind !== 'interface') return 'no';
  const method = evaluator.types.find(parameter, callKey);
  if (method?.kind !== 'function')
    return evaluator.types.isOpen(parameter) && !parameter.symbol.unit.isStub ? 'maybe' : 'no';
  return argument.kind !== 'function' || argument.parameters.length === method.parameters.length
    ? 'yes'
    : 'no';
}

function fitOfInstance(evaluator: Evaluator, argument: ValueOf<'instance'>, parameter: Value): Fit {
  if (stubName(argument) === '$null') return isPrimitive(parameter) ? 'no' : 'yes';
  if (isTop(parameter)) return isPrimitive(argument) ? 'converted' : 'yes';
  if (stubName(argument) === 'Array' && stubName(parameter) === 'Array' && parameter.kind === 'instance') {
    const [[given = unknownValue], [wanted = unknownValue]] = [argument.args, parameter.args];
    if (isPrimitive(given) || isPrimitive(wanted)) return stubName(given) === stubName(wanted) ? 'yes' : 'no';
    return fitOf(evaluator, given, wanted);
  }
  const isWanted = (type: Value) =>
    type.kind === 'instance'
      ? parameter.kind === 'instance' && type.symbol === parameter.symbol
      : type.kind === 'external' && parameter.kind === 'external' && type.name === parameter.name;
  const ancestors = [...evaluator.types.linearize(argument)];
  if (ancestors.some(isWanted)) return 'yes';
  const converted = argument.symbol.unit.isStub && evaluator.types.own(argument, '$converted');
  const other = converted && evaluator.dereference(converted);
  if (other && other.kind === 'instance' && evaluator.types.linearize(other).some(isWanted))
    return 'converted';
  const mayBeInherited = parameter.kind !== 'instance' || mayHaveExternalSubtypes(parameter.symbol);
  return mayBeInherited && ancestors.some(({ kind }) => kind !== 'instance') ? 'maybe' : 'no';
}

function fitOfOne(evaluator: Evaluator, argument: Value, parameter: Value): Fit {
  const isFunction = argument.kind === 'function' || argument.kind === 'symbol';
  if (parameter.kind === 'variable') {
    if (isFunction) return 'no';
    if (parameter.bound.kind === 'unknown') return isPrimitive(argument) ? 'converted' : 'yes';
    return fitOf(evaluator, argument, optionsOf(parameter.bound)[0] ?? unknownValue);
  }
  if (parameter.kind !== 'instance' && parameter.kind !== 'external') return 'maybe';
  if (isFunction)
    return parameter.kind === 'instance' ? fitOfFunction(evaluator, argument, parameter) : 'maybe';
  if (argument.kind === 'instance') return fitOfInstance(evaluator, argument, parameter);
  if (argument.kind === 'variable') {
    if (argument.bound.kind !== 'unknown') return fitOf(evaluator, argument.bound, parameter);
    return isTop(parameter) ? 'yes' : 'no';
  }
  if (argument.kind !== 'external') return 'maybe';
  if (parameter.kind === 'external')
    return argument.isTyped && argument.name === parameter.name ? 'yes' : 'maybe';
  if (!argument.isTyped) return parameter.symbol.unit.isStub ? 'maybe' : 'no';
  if (isTop(parameter)) return 'yes';
  return mayHaveExternalSubtypes(parameter.symbol) ? 'maybe' : 'no';
}

export function fitOf(evaluator: Evaluator, argument: Value, parameter: Value): Fit {
  const fits = new Set(optionsOf(argument).map((option) => fitOfOne(evaluator, option, parameter)));
  if (fits.has('no')) return 'no';
  return fits.has('maybe') ? 'maybe' : fits.has('converted') ? 'converted' : 'yes';
}

/** Checks whether two types are the same, apart from their type arguments. It is `undefined` if that is not known. */
export function isSameType(one: Value, other: Value): boolean | undefined {
  if (one.kind === 'instance' && other.kind === 'instance') {
    const [[item], [otherItem]] = [one.args, other.args];
    // Two types of one name in one folder are variants for different builds.
    if (one.symbol !== other.symbol) return placeOf(one.symbol) === placeOf(other.symbol);
    return stubName(one) === 'Array' && item && otherItem ? isSameType(item, otherItem) : true;
  }
  const isNamed = (type: Value) => type.kind === 'instance' || (type.kind === 'external' && type.isTyped);
  if (!isNamed(one) || !isNamed(other)) return undefined;
  return one.kind === 'external' && other.kind === 'external' && one.name === other.name;
}

/** Returns the type of a sum: a string if either side is one, and else the wider number, which is at least an `int`. */
export function sumOf(evaluator: Evaluator, from: CompilationUnit, sides: readonly Value[]): Value {
  const types = sides.flatMap((side) => optionsOf(evaluator.dereference(side)));
  const text = types.find((type) => stubName(type) === 'String');
  if (text || !types.every(isPrimitive)) return text ?? externalValue;
  return union([
    ...types,
    evaluator.instantiate(evaluator.names.inStubs(from, { name: '$int' }) ?? unknownValue, [], from),
  ]);
}
