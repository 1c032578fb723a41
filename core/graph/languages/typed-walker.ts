import type { Node } from 'web-tree-sitter';
import type { FactBuilder, SymbolSpans } from '../fact-builder';
import { type Expr, fileScope, type SymbolId, type SymbolTraits, unknown } from '../facts';
import { arityOf, children, type MaybeNode, type NodeRules, type ParameterKind, Walker } from './walker';

export interface Parameter {
  value: Expr;
  parameterKind: ParameterKind;
}

interface Generic {
  typeParameters?: Expr[];
}

/** A walker with the helpers that languages with declared types and block scopes share. */
export class TypedWalker extends Walker {
  /**
   * The contextual type of the argument or initializer being walked. A lambda takes its parameter types from
   * it.
   */
  expected: Expr = unknown;
  /** The result type of the function being walked, and the values that it has returned so far. */
  result: { type: Expr; values: Expr[] } = { type: unknown, values: [] };
  /** Whether each use keeps its arguments, which `Language.overloadsByType` needs. */
  protected readonly keepsArguments: boolean = false;

  constructor(
    facts: FactBuilder,
    protected readonly rules: NodeRules<never>,
  ) {
    super(facts);
  }

  get self(): Expr {
    return this.facts.expr('this', this.facts.scope);
  }

  /** Checks whether the current scope is the body of a type or of an extension. */
  get isInType(): boolean {
    const { owner, extension } = this.facts.scopeAt(this.facts.scope);
    return owner !== undefined || extension !== undefined;
  }

  /** Returns an instance of a type of the standard library. */
  builtIn(name: string, ...typeArguments: Expr[]): Expr {
    return this.facts.expr('instance', this.facts.expr('type', name, fileScope), ...typeArguments);
  }

  scoped<Result>(walk: () => Result, symbol?: SymbolId): Result {
    return this.facts.within(this.facts.newScope(), symbol, walk);
  }

  /**
   * Declares a symbol. With a `key`, it is bound under that key, so it cannot hide a different kind of symbol
   * with the same name.
   */
  declare(
    { key, ...traits }: SymbolTraits & { key?: string | undefined },
    spans: SymbolSpans,
    scope = this.facts.scope,
  ): SymbolId {
    const keyOrName = traits.kind === 'constructor' ? '()' : (key ?? traits.name);
    const id = this.facts.symbol({ ...traits, name: keyOrName }, spans, scope);
    if (keyOrName !== traits.name) this.facts.symbolAt(id).name = traits.name;
    return id;
  }

  /**
   * Walks a type. The header is walked outside the body's scope, where looking up a base would require the
   * bases.
   */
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
      arity: arityOf(parameters.map(({ parameterKind }) => parameterKind)),
      value: this.facts.expr(
        'function',
        returns,
        ...parameters.map(({ value, parameterKind }) =>
          parameterKind === 'rest' ? this.facts.expr('rest', value) : value,
        ),
      ),
    });
  }

  defineValue(id: SymbolId, walk: () => Expr): void {
    this.facts.symbolAt(id).value = this.scoped(walk, id);
  }

  /** Walks a lambda. `bind` receives each parameter with the value that the callee passes for it. */
  lambda(parameters: readonly Node[], bind: (parameter: Node, passed: Expr) => unknown, body: MaybeNode) {
    const { facts, expected } = this;
    return this.scoped(() => {
      for (const [position, parameter] of parameters.entries())
        bind(parameter, facts.expr('parameter', expected, position));
      const wanted = expected && facts.expr('call', expected);
      const results = this.returning(wanted, () => [this.expecting(wanted, body), ...this.result.values]);
      return facts.expr('function', this.union(results.filter(Boolean)), ...parameters.map(() => unknown));
    });
  }

  /** Walks a function's body, whose `return` statements expect this type. */
  returning<Result>(type: Expr, walk: () => Result): Result {
    const outer = this.result;
    this.result = { type, values: [] };
    const result = walk();
    this.result = outer;
    return result;
  }

  expecting(type: Expr, node: MaybeNode): Expr {
    const outer = this.expected;
    this.expected = type;
    const value = this.value(node);
    this.expected = outer;
    return value;
  }

  /** Records a call of the name at `at`, walks its arguments, and returns its result. */
  call(target: Expr, at: MaybeNode, list: MaybeNode, typeArguments: readonly Expr[] = []): Expr {
    const { facts } = this;
    const given = children(list);
    const use = at && facts.use('call', target, at, given.length);
    const callee = typeArguments.length > 0 ? facts.expr('generic', target, ...typeArguments) : target;
    const args: Expr[] = [];
    for (const [position, arg] of given.entries()) {
      const expected = /lambda|closure/.test(arg.type)
        ? facts.expr('argument', callee, given.length, ...args)
        : facts.expr('parameter', callee, position);
      args.push(this.expecting(expected, arg));
    }
    if (use && this.keepsArguments && args.length > 0) use.argumentValues = args;
    return facts.expr('call', callee, ...args);
  }

  /** Records a use of a type, and returns an instance of it. */
  instance(kind: 'reference' | 'extends' | 'implements', { target, at, typeArguments }: QualifiedName): Expr {
    return this.facts.expr('instance', this.recordUse(kind, target, at), ...typeArguments);
  }

  construct({ target, at, typeArguments }: QualifiedName, list: MaybeNode): Expr {
    this.call(target, at, list);
    return this.facts.expr('instance', target, ...typeArguments);
  }

  path(start: Expr, names: readonly string[]): Expr {
    return names.reduce((of, name) => this.facts.member(of, name), start);
  }

  /** Records an import of Java or Kotlin. Only a capital letter shows where the package's name ends and a class's begins. */
  importDotted(names: readonly string[], isWildcard: boolean, at: Node): Expr {
    const firstClass = names.findIndex((part) => /^[A-Z]/.test(part));
    const end = firstClass >= 0 ? firstClass : names.length - (isWildcard ? 0 : 1);
    return this.path(this.facts.import(names.slice(0, end).join('.'), at), names.slice(end));
  }

  /** Enters a namespace that is nested in the current one, and stays in it. */
  enterNamespace(names: readonly string[]): void {
    const { facts } = this;
    for (const name of names) {
      const outer = facts.scopeAt(facts.scope).namespace;
      facts.scope = facts.newScope({ namespace: outer ? `${outer}.${name}` : name });
    }
  }
}

/** A name that may be qualified and may have type arguments. `at` is its last identifier. */
export interface QualifiedName {
  target: Expr;
  at: MaybeNode;
  typeArguments: Expr[];
}

export const plainName = (target: Expr, at?: MaybeNode): QualifiedName => ({ target, at, typeArguments: [] });

export const block = (walk: TypedWalker, node: Node) => walk.scoped(() => walk.values(node).at(-1));

export const lastValue = (walk: TypedWalker, node: Node) => walk.values(node).at(-1);

export const literal = (walk: TypedWalker, node: Node) => walk.literal(node);

export const ignore = () => undefined;

export const joinRoute = (...parts: string[]) =>
  `/${parts.flatMap((part) => part.split('/').filter(Boolean)).join('/')}`;
