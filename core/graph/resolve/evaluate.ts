import type { Expr, Expression } from '../facts';
import { lastName } from '../parse/summarize';
import { CallResolver } from './calls';
import type { Catalog } from './catalog';
import type { Evaluator } from './evaluator';
import { sumOf } from './fit';
import { MemberResolver } from './members';
import { NameResolver } from './names';
import { exclude, narrow } from './narrowing';
import { OverloadResolver } from './overloads';
import { instanceOf, TypeResolver } from './types';
import { type CompilationUnit, type Declaration, hasCallableKind, hasMembers } from './unit';
import {
  expressionKey,
  externalValue,
  mapOptions,
  optionsOf,
  type Substitution,
  symbolsOf,
  union,
  unknownValue,
  type Value,
  withTypeArguments,
} from './value';
import { valueIds } from './value-ids';

const maxDepth = 150;
const maxIndirections = 12;
const awaitable = /^(?:Promise|PromiseLike|Task|ValueTask|Future|Awaitable|Coroutine)$/;

export class ExpressionEvaluator implements Evaluator {
  readonly names = new NameResolver(this);
  readonly types = new TypeResolver(this);
  readonly calls = new CallResolver(this);
  readonly overloads = new OverloadResolver(this);
  readonly #members = new MemberResolver(this);
  readonly #cache = new Map<CompilationUnit, (Value | undefined)[]>();
  readonly #substitutions = new Map<string, Substitution | undefined>();
  readonly #idOf = valueIds();
  readonly #pending: number[] = [];

  cutSearches = 0;

  constructor(readonly catalog: Catalog) {}

  evaluate(unit: CompilationUnit, expr: Expr, substitution?: Substitution): Value {
    let values = this.#cache.get(unit);
    if (!values) {
      values = new Array(unit.facts.expressions.length);
      this.#cache.set(unit, values);
    }
    const key = expressionKey(unit, expr);
    const known = substitution ? substitution.known.get(key) : values[expr];
    if (known) return known;
    const node = unit.facts.expressions.at(expr);
    if (!node) return unknownValue;
    // Looking up the name of a base may ask for that very base, which must not then be remembered as unknown.
    const isOwnBase =
      node[0] === 'instance' &&
      !substitution &&
      !values[node[1]] &&
      this.#pending.includes(expressionKey(unit, node[1]));
    if (this.#pending.length > maxDepth || isOwnBase || this.#pending.includes(key)) {
      this.cutSearches++;
      return unknownValue;
    }
    this.#pending.push(key);
    try {
      const value = this.#compute(unit, key, node, substitution);
      if (substitution) substitution.known.set(key, value);
      else values[expr] = value;
      return value;
    } finally {
      this.#pending.pop();
    }
  }

  dereference(value: Value, depth = 0): Value {
    if (depth > maxIndirections) return unknownValue;
    if (value.kind !== 'symbol' && value.kind !== 'variable' && value.kind !== 'union') return value;
    return mapOptions(value, (option) => {
      if (option.kind === 'variable')
        return mapOptions(this.dereference(option.bound, depth + 1), (bound) =>
          bound.kind === 'instance' ? { ...bound, isBound: true } : bound,
        );
      if (option.kind !== 'symbol') return option;
      if (option.accessor) return option.accessor;
      const { kind, unit, fact } = option.symbol;
      if (kind !== 'variable' && kind !== 'field') return option;
      // Any file may assign to the variable, so its type is no longer known exactly.
      return mapOptions(
        this.dereference(this.evaluate(unit, fact.value ?? 0, option.substitution), depth + 1),
        (held) =>
          held.kind === 'instance' && held.exact
            ? { kind: 'instance', symbol: held.symbol, args: held.args }
            : held,
      );
    });
  }

  member(of: Value, name: string, from: CompilationUnit): Value {
    return this.#members.of(of, name, from);
  }

  substitution(type: Declaration, args: readonly Value[]): Substitution | undefined {
    if (args.length === 0) return undefined;
    const key = `${type.unit.id} ${type.id} ${args.map(this.#idOf)}`;
    const substitution = this.#substitutions.get(key) ?? withTypeArguments(type, args);
    this.#substitutions.set(key, substitution);
    return substitution;
  }

  item(of: Value, position: number): Value {
    return mapOptions(this.dereference(of), (value) =>
      value.kind === 'tuple' ? (value.items[position] ?? unknownValue) : this.#members.element(value),
    );
  }

  instantiate(type: Value, args: readonly Value[], from: CompilationUnit): Value {
    const options = optionsOf(type);
    const types = options.filter(
      (option) => option.kind === 'symbol' && (hasMembers(option.symbol) || option.symbol.kind === 'type'),
    );
    const candidates =
      types.length > 0
        ? types
        : options.flatMap((option) =>
            option.kind === 'variable' ? option : optionsOf(this.dereference(option)),
          );
    return union(
      candidates.map((option): Value => {
        if (option.kind !== 'symbol' && option.kind !== 'external')
          return option.kind === 'missing' ? unknownValue : option;
        const name =
          option.kind === 'symbol' ? (option.symbol.unit.isStub ? option.symbol.name : '') : option.name;
        if (args[0] && name && from.language.wrappers?.includes(name)) return args[0];
        if (option.kind === 'external')
          return args.length > 0 || !option.args
            ? { kind: 'external', name: name ?? '', args, isTyped: true }
            : option;
        const { symbol } = option;
        if (hasMembers(symbol))
          return args.length > 0 ? { kind: 'instance', symbol, args } : instanceOf(symbol);
        if (symbol.kind !== 'type') return unknownValue;
        return this.evaluate(symbol.unit, symbol.fact.value ?? 0, this.substitution(symbol, args));
      }),
    );
  }

  #module(from: CompilationUnit, specifier: string): Value {
    return this.#members.module(from, specifier) ?? { kind: 'missing', inModule: true };
  }

  /**
   * Looks up a name, and retries in other letter cases if the language allows that. Only functions and types
   * may match that way.
   */
  #inAnyCase(unit: CompilationUnit, written: string, find: (name: string) => Value): Value {
    const exact = find(written);
    if (!unit.language.ignoresCase || (exact.kind !== 'missing' && exact.kind !== 'external')) return exact;
    const others = Array.from(this.catalog.inOtherCases('declared', written), find);
    return (
      others.find((value) =>
        symbolsOf(value).some((symbol) => hasCallableKind(symbol) || hasMembers(symbol)),
      ) ?? exact
    );
  }

  #compute(
    unit: CompilationUnit,
    key: number,
    node: Expression,
    substitution: Substitution | undefined,
  ): Value {
    const inner = (expr: Expr) => this.evaluate(unit, expr, substitution);
    const rest = (from: number) => (node.slice(from) as Expr[]).map(inner);
    switch (node[0]) {
      case 'unknown':
        return unknownValue;
      case 'external':
        return externalValue;
      case 'name':
      case 'type':
        return this.#inAnyCase(unit, node[1], (name) =>
          this.names.lookUp(unit, node[2], { name, typesOnly: node[0] === 'type' }, substitution),
        );
      case 'symbol': {
        const symbol = unit.symbols[node[1]];
        return symbol ? { kind: 'symbol', symbol, substitution } : unknownValue;
      }
      case 'accessor': {
        const symbol = unit.symbols[node[1]];
        return symbol ? { kind: 'symbol', symbol, substitution, accessor: inner(node[2]) } : unknownValue;
      }
      case 'member':
        return this.#inAnyCase(
          unit,
          node[2],
          (name) =>
            this.#ofSuper(unit, node[1], name) ?? this.member(this.dereference(inner(node[1])), name, unit),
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
          if (callee.kind === 'external') return { ...callee, args: rest(2) };
          if (callee.kind !== 'symbol') return callee;
          return { ...callee, substitution: withTypeArguments(callee.symbol, rest(2), callee.substitution) };
        });
      case 'variable':
        return substitution?.variables.get(key) ?? { kind: 'variable', key, bound: inner(node[3]) };
      case 'this':
        return this.types.enclosingType(unit, node[1]);
      case 'super': {
        const self = this.types.enclosingType(unit, node[1]);
        const bases = self.kind === 'instance' ? this.types.basesOf(self) : [];
        const classes = bases.filter((base) => base.kind !== 'instance' || base.symbol.kind !== 'interface');
        return union(classes.length > 0 ? classes : bases);
      }
      case 'union':
        return union(rest(1));
      case 'record':
        return { kind: 'record', unit, scope: node[1], substitution };
      case 'function':
        return {
          kind: 'function',
          unit,
          returns: node[1],
          parameters: node.slice(2) as Expr[],
          substitution,
        };
      case 'parameter':
        return this.calls.parameter(inner(node[1]), node[2]);
      case 'argument':
        return this.calls.argument(
          inner(node[1]),
          node[2],
          (node.slice(3) as Expr[]).map((arg) => () => inner(arg)),
        );
      case 'rest':
        return inner(node[1]);
      case 'list':
        return this.#members.list(unit, inner(node[1]));
      case 'element':
        return this.#members.element(this.dereference(inner(node[1])));
      case 'made': {
        const [result, type] = [inner(node[1]), inner(node[2])];
        return type.kind === 'external' && result.kind === 'external' ? type : result;
      }
      case 'sum':
        return sumOf(this, unit, rest(1));
      case 'tuple':
        return { kind: 'tuple', items: rest(1) };
      case 'item':
        return this.item(inner(node[1]), node[2]);
      case 'await':
        return this.#awaited(inner(node[1]));
      case 'narrowed':
        return narrow(this, () => inner(node[1]), inner(node[2]));
      case 'excluded':
        return exclude(this, inner(node[1]), inner(node[2]));
    }
  }

  /**
   * Resolves `super.name` in a class with several bases, where it means the first base that has the member.
   */
  #ofSuper(unit: CompilationUnit, of: Expr, name: string): Value | undefined {
    const node = unit.facts.expressions.at(of);
    const self = node?.[0] === 'super' ? this.types.enclosingType(unit, node[1]) : undefined;
    const hasSeveral =
      self?.kind === 'instance' && !unit.language.implicitThis && this.types.basesOf(self).length > 1;
    return hasSeveral ? this.types.find(self, name, false, true) : undefined;
  }

  #awaited(promise: Value): Value {
    return mapOptions(this.dereference(promise), (value) => {
      if (value.kind !== 'instance' && value.kind !== 'external') return value;
      const name = value.kind === 'instance' ? value.symbol.name : value.name;
      return awaitable.test(name ?? '')
        ? this.#awaited(value.args?.at(name === 'Coroutine' ? -1 : 0) ?? unknownValue)
        : value;
    });
  }
}
