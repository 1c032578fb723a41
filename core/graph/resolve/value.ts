import type { Expr, ScopeId } from '../facts';
import type { Declaration, Unit } from './unit';

/** What the type variables stand for, and what has been worked out on that footing. Keyed by `keyOf`. */
export interface Bindings {
  readonly variables: ReadonlyMap<number, Value>;
  readonly known: Map<number, Value>;
}

export type Value =
  | { kind: 'unknown' }
  /** A module or a type of the repository lacks the member. */
  | { kind: 'missing'; inModule: boolean }
  | { kind: 'outside'; name?: string; args?: readonly Value[]; origin?: 'module' | 'undeclared' }
  | { kind: 'module'; units: readonly Unit[]; specifier: string; from: Unit }
  | { kind: 'namespace'; name: string; from: Unit }
  /** `held` when it came out of a variable, so that the name at hand is not the symbol's. */
  | { kind: 'symbol'; symbol: Declaration; given?: Bindings | undefined; receiver?: Value; held?: boolean }
  /** `exact` when it is known to be of no subclass. */
  | { kind: 'instance'; symbol: Declaration; args: readonly Value[]; exact?: boolean }
  | { kind: 'record'; unit: Unit; scope: ScopeId; given: Bindings | undefined }
  | { kind: 'function'; unit: Unit; returns: Expr; parameters: readonly Expr[]; given: Bindings | undefined }
  | { kind: 'tuple'; items: readonly Value[] }
  | { kind: 'variable'; key: number; bound: Value }
  | { kind: 'either'; options: readonly Value[] };

export type ValueOf<Kind extends Value['kind']> = Extract<Value, { kind: Kind }>;

export const unknownValue: Value = { kind: 'unknown' };
export const outsideValue: Value = { kind: 'outside' };

const maxOptions = 64;
const maxExpressionsInFile = 2 ** 21;

export const keyOf = (unit: Unit, expr: Expr) => unit.id * maxExpressionsInFile + expr;

export function optionsOf(value: Value): readonly Value[] {
  return value.kind === 'either' ? value.options : [value];
}

function isSame(a: Value, b: Value): boolean {
  if (a.kind === 'symbol' && b.kind === 'symbol') return a.symbol === b.symbol && a.given === b.given;
  if (a.kind === 'instance' && b.kind === 'instance')
    return (
      a.symbol === b.symbol &&
      a.exact === b.exact &&
      a.args.every((arg, index) => isSame(arg, b.args[index] ?? unknownValue))
    );
  return a === b;
}

export function either(values: readonly Value[]): Value {
  if (values.length < 2) return values[0] ?? unknownValue;
  const options: Value[] = [];
  for (const option of values.flatMap(optionsOf))
    if (options.length < maxOptions && !options.some((other) => isSame(option, other))) options.push(option);
  return options.length > 1 ? { kind: 'either', options } : (options[0] ?? unknownValue);
}

export function mapOptions(value: Value, change: (option: Value) => Value): Value {
  return value.kind === 'either' ? either(value.options.map(change)) : change(value);
}

export function symbolsOf(value: Value | undefined): Declaration[] {
  return value ? optionsOf(value).flatMap((option) => (option.kind === 'symbol' ? option.symbol : [])) : [];
}

/** Gives a symbol's type parameters these values, on top of those known already. */
export function withArguments({ unit, fact }: Declaration, args: readonly Value[], outer?: Bindings) {
  if (!fact.typeParameters?.length || args.length === 0) return outer;
  const variables = new Map(outer?.variables);
  for (const [position, parameter] of fact.typeParameters.entries()) {
    const value = args[position];
    if (value && value.kind !== 'unknown') variables.set(keyOf(unit, parameter), value);
  }
  return { variables, known: new Map() } satisfies Bindings;
}
