import type { Expr, Expression } from '../facts';
import { lastName } from '../parse/summarize';
import { Calls } from './calls';
import type { Catalog } from './catalog';
import { Members } from './members';
import { Names } from './names';
import { Types } from './types';
import { hasMembers, isCallable, type Unit } from './unit';
import {
  type Bindings,
  either,
  keyOf,
  mapOptions,
  optionsOf,
  outsideValue,
  symbolsOf,
  unknownValue,
  type Value,
  withArguments,
} from './value';

const maxDepth = 150;
const maxIndirections = 12;
const awaitable = /^(?:Promise|PromiseLike|Task|ValueTask|Future|Awaitable|Coroutine)$/;

/** Works out what an expression stands for, the same way for every language. */
export class Evaluator {
  readonly names = new Names(this);
  readonly types = new Types(this);
  readonly calls = new Calls(this);
  readonly #members = new Members(this);
  readonly #known = new Map<Unit, (Value | undefined)[]>();
  readonly #pending = new Set<number>();

  constructor(readonly catalog: Catalog) {}

  evaluate(unit: Unit, expr: Expr, given?: Bindings): Value {
    let values = this.#known.get(unit);
    if (!values) {
      values = new Array(unit.facts.expressions.length);
      this.#known.set(unit, values);
    }
    const key = keyOf(unit, expr);
    const known = given ? given.known.get(key) : values[expr];
    if (known) return known;
    const node = unit.facts.expressions[expr];
    if (!node || this.#pending.has(key) || this.#pending.size > maxDepth) return unknownValue;
    this.#pending.add(key);
    try {
      const value = this.#compute(unit, key, node, given);
      if (given) given.known.set(key, value);
      else values[expr] = value;
      return value;
    } finally {
      this.#pending.delete(key);
    }
  }

  /** What a variable, a field or a type parameter holds. */
  open(value: Value, depth = 0): Value {
    if (depth > maxIndirections) return unknownValue;
    return mapOptions(value, (option) => {
      if (option.kind === 'variable') return this.open(option.bound, depth + 1);
      if (option.kind !== 'symbol') return option;
      const { kind, unit, fact } = option.symbol;
      if (kind !== 'variable' && kind !== 'field') return option;
      // Any file may assign something else to it.
      return mapOptions(this.open(this.evaluate(unit, fact.value ?? 0, option.given), depth + 1), (held) =>
        held.kind === 'instance' && held.exact
          ? { kind: 'instance', symbol: held.symbol, args: held.args }
          : held,
      );
    });
  }

  member(of: Value, name: string, from: Unit): Value {
    return this.#members.of(of, name, from);
  }

  /** A value of this type. */
  instantiate(type: Value, args: readonly Value[], from: Unit): Value {
    const options = optionsOf(type);
    const types = options.filter(
      (option) => option.kind === 'symbol' && (hasMembers(option.symbol) || option.symbol.kind === 'type'),
    );
    const candidates =
      types.length > 0
        ? types
        : options.flatMap((option) => (option.kind === 'variable' ? option : optionsOf(this.open(option))));
    return either(
      candidates.map((option): Value => {
        if (option.kind !== 'symbol' && option.kind !== 'outside')
          return option.kind === 'missing' ? unknownValue : option;
        const name =
          option.kind === 'symbol' ? (option.symbol.unit.isLibrary ? option.symbol.name : '') : option.name;
        if (args[0] && name && from.language.wrappers?.includes(name)) return args[0];
        if (option.kind === 'outside')
          return args.length > 0 || !option.args ? { kind: 'outside', name: name ?? '', args } : option;
        const { symbol } = option;
        if (hasMembers(symbol)) return { kind: 'instance', symbol, args };
        if (symbol.kind !== 'type') return unknownValue;
        return this.evaluate(symbol.unit, symbol.fact.value ?? 0, withArguments(symbol, args));
      }),
    );
  }

  #module(from: Unit, specifier: string): Value {
    return this.#members.module(from, specifier) ?? { kind: 'missing', inModule: true };
  }

  /** Variables, properties and constants must match exactly even where other names need not. */
  #inAnyCase(unit: Unit, written: string, find: (name: string) => Value): Value {
    const exact = find(written);
    if (!unit.language.ignoresCase || (exact.kind !== 'missing' && exact.kind !== 'outside')) return exact;
    const others = Array.from(this.catalog.inOtherCases('declared', written), find);
    return (
      others.find((value) => symbolsOf(value).some((symbol) => isCallable(symbol) || hasMembers(symbol))) ??
      exact
    );
  }

  #compute(unit: Unit, key: number, node: Expression, given: Bindings | undefined): Value {
    const inner = (expr: Expr) => this.evaluate(unit, expr, given);
    const rest = (from: number) => (node.slice(from) as Expr[]).map(inner);
    switch (node[0]) {
      case 'unknown':
        return unknownValue;
      case 'outside':
        return outsideValue;
      case 'name':
      case 'type':
        return this.#inAnyCase(unit, node[1], (name) =>
          this.names.lookUp(unit, node[2], { name, typesOnly: node[0] === 'type' }, given),
        );
      case 'symbol': {
        const symbol = unit.symbols[node[1]];
        return symbol ? { kind: 'symbol', symbol, given } : unknownValue;
      }
      case 'member':
        return this.#inAnyCase(
          unit,
          node[2],
          (name) => this.#ofSuper(unit, node[1], name) ?? this.member(this.open(inner(node[1])), name, unit),
        );
      case 'module':
        return this.#module(unit, node[1]);
      case 'namespace':
        return this.#members.namespace(unit, node[1]);
      case 'call': {
        const args = (node.slice(2) as Expr[]).map((arg) => () => inner(arg));
        const result = this.calls.result(inner(node[1]), args, unit);
        const mayBeExact = unit.language.followsAssignments && result.kind === 'instance';
        return mayBeExact && result.symbol.name === lastName(unit.facts, node[1])
          ? { ...result, exact: true }
          : result;
      }
      case 'instance':
        return this.instantiate(inner(node[1]), rest(2), unit);
      case 'generic':
        return mapOptions(inner(node[1]), (callee) => {
          if (callee.kind === 'outside') return { ...callee, args: rest(2) };
          if (callee.kind !== 'symbol') return callee;
          return { ...callee, given: withArguments(callee.symbol, rest(2), callee.given) };
        });
      case 'variable':
        return given?.variables.get(key) ?? { kind: 'variable', key, bound: inner(node[3]) };
      case 'this':
        return this.types.around(unit, node[1]);
      case 'super': {
        const self = this.types.around(unit, node[1]);
        const bases = self.kind === 'instance' ? this.types.basesOf(self) : [];
        const classes = bases.filter((base) => base.kind !== 'instance' || base.symbol.kind !== 'interface');
        return either(classes.length > 0 ? classes : bases);
      }
      case 'either':
        return either(rest(1));
      case 'record':
        return { kind: 'record', unit, scope: node[1], given };
      case 'function':
        return { kind: 'function', unit, returns: node[1], parameters: node.slice(2) as Expr[], given };
      case 'parameter':
        return this.calls.parameter(inner(node[1]), node[2]);
      case 'list':
        return this.#members.list(unit, inner(node[1]));
      case 'element':
        return this.#members.element(this.open(inner(node[1])));
      case 'tuple':
        return { kind: 'tuple', items: rest(1) };
      case 'item':
        return mapOptions(this.open(inner(node[1])), (value) =>
          value.kind === 'tuple' ? (value.items[node[2]] ?? unknownValue) : this.#members.element(value),
        );
      case 'await':
        return this.#awaited(inner(node[1]));
      case 'narrowed': {
        const to = inner(node[2]);
        const isKnown = optionsOf(to).every(({ kind }) => kind === 'instance' || kind === 'record');
        return isKnown ? to : inner(node[1]);
      }
    }
  }

  /** Of several bases that have the member, `super` means the first. */
  #ofSuper(unit: Unit, of: Expr, name: string): Value | undefined {
    const node = unit.facts.expressions[of];
    const self = node?.[0] === 'super' ? this.types.around(unit, node[1]) : undefined;
    const hasSeveral =
      self?.kind === 'instance' && !unit.language.implicitThis && this.types.basesOf(self).length > 1;
    return hasSeveral ? this.types.find(self, name, false, true) : undefined;
  }

  #awaited(promise: Value): Value {
    return mapOptions(this.open(promise), (value) => {
      if (value.kind !== 'instance' && value.kind !== 'outside') return value;
      const name = value.kind === 'instance' ? value.symbol.name : value.name;
      return awaitable.test(name ?? '')
        ? this.#awaited(value.args?.at(name === 'Coroutine' ? -1 : 0) ?? unknownValue)
        : value;
    });
  }
}
