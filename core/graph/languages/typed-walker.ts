import type { Node } from 'web-tree-sitter';
import type { FactBuilder, SymbolSpans } from '../fact-builder';
import { type Expr, type SymbolId, type SymbolTraits, unknown } from '../facts';
import { arityOf, children, type MaybeNode, type Need, type Rules, Walker } from './walker';

export interface Parameter {
  value: Expr;
  need: Need;
}

interface Generic {
  typeParameters?: Expr[];
}

/** What the languages with declared types and block scopes have in common. */
export class TypedWalker extends Walker {
  /** The type that the argument or initializer being walked must have, from which a lambda takes its own. */
  expected: Expr = unknown;

  constructor(
    facts: FactBuilder,
    protected readonly rules: Rules<never>,
  ) {
    super(facts);
  }

  get self(): Expr {
    return this.facts.expr('this', this.facts.scope);
  }

  scoped<Result>(walk: () => Result, symbol?: SymbolId): Result {
    return this.facts.within(this.facts.newScope(), symbol, walk);
  }

  /** With a `key`, it is looked up by that, and so cannot hide a namesake of another kind. */
  declare(
    { key, ...traits }: SymbolTraits & { key?: string | undefined },
    spans: SymbolSpans,
    scope = this.facts.scope,
  ): SymbolId {
    const keyOrName = traits.kind === 'constructor' ? '()' : (key ?? traits.name);
    const id = this.facts.symbol({ ...traits, name: keyOrName }, spans, scope);
    this.facts.symbolAt(id).name = traits.name;
    return id;
  }

  /** The header is walked outside the body, where looking up a base would need the bases. */
  defineType(id: SymbolId, header: () => Generic & { bases: Expr[] }, body: () => unknown): Expr {
    const { facts } = this;
    this.scoped(() => {
      Object.assign(facts.symbolAt(id), header());
      facts.within(facts.newScope({ owner: id }), id, body);
    }, id);
    return facts.expr('instance', facts.expr('symbol', id));
  }

  defineFunction(id: SymbolId, walk: () => Generic & { parameters: Parameter[]; returns: Expr }): void {
    const { parameters, returns, typeParameters } = this.scoped(walk, id);
    Object.assign(this.facts.symbolAt(id), {
      typeParameters,
      arity: arityOf(parameters.map(({ need }) => need)),
      value: this.facts.expr('function', returns, ...parameters.map(({ value }) => value)),
    });
  }

  defineValue(id: SymbolId, walk: () => Expr): void {
    this.facts.symbolAt(id).value = this.scoped(walk, id);
  }

  /** `bind` is given each parameter with what the callee passes for it. */
  lambda(parameters: readonly Node[], bind: (parameter: Node, passed: Expr) => unknown, body: MaybeNode) {
    const { facts, expected } = this;
    return this.scoped(() => {
      for (const [position, parameter] of parameters.entries())
        bind(parameter, facts.expr('parameter', expected, position));
      return facts.expr('function', this.expecting(unknown, body));
    });
  }

  expecting(type: Expr, node: MaybeNode): Expr {
    const outer = this.expected;
    this.expected = type;
    const value = this.value(node);
    this.expected = outer;
    return value;
  }

  /** Records a call of the name `at`, walks its arguments, and gives its result. */
  call(target: Expr, at: MaybeNode, list: MaybeNode, typeArguments: readonly Expr[] = []): Expr {
    const { facts } = this;
    const given = children(list);
    this.used('call', target, at, given.length);
    const callee = typeArguments.length > 0 ? facts.expr('generic', target, ...typeArguments) : target;
    const args = given.map((arg, position) => this.expecting(facts.expr('parameter', callee, position), arg));
    return facts.expr('call', callee, ...args);
  }

  /** Records a use of a type, and gives a value of it. */
  instance(kind: 'reference' | 'extends' | 'implements', { target, at, typeArguments }: Named): Expr {
    return this.facts.expr('instance', this.used(kind, target, at), ...typeArguments);
  }

  construct({ target, at, typeArguments }: Named, list: MaybeNode): Expr {
    this.call(target, at, list);
    return this.facts.expr('instance', target, ...typeArguments);
  }

  path(start: Expr, names: readonly string[]): Expr {
    return names.reduce((of, name) => this.facts.member(of, name), start);
  }

  /** Leaves the walk inside the namespace, which lies in the present one. */
  enterNamespace(names: readonly string[]): void {
    const { facts } = this;
    for (const name of names) {
      const outer = facts.scopeAt(facts.scope).namespace;
      facts.scope = facts.newScope({ namespace: outer ? `${outer}.${name}` : name });
    }
  }
}

/** A name that may be qualified and may have type arguments. `at` is its last identifier. */
export interface Named {
  target: Expr;
  at: MaybeNode;
  typeArguments: Expr[];
}

export const plainName = (target: Expr, at?: MaybeNode): Named => ({ target, at, typeArguments: [] });

export const block = (walk: TypedWalker, node: Node) => walk.scoped(() => walk.values(node).at(-1));

export const lastValue = (walk: TypedWalker, node: Node) => walk.values(node).at(-1);

export const literal = (walk: TypedWalker, node: Node) => walk.literal(node);

export const ignore = () => undefined;

export const joinRoute = (...parts: string[]) =>
  `/${parts.flatMap((part) => part.split('/').filter(Boolean)).join('/')}`;
