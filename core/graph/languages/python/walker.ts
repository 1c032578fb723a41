import type { Node } from 'web-tree-sitter';
import type { FactBuilder } from '../../fact-builder';
import { type Expr, fileScope, type ScopeId, type SymbolId, unknown } from '../../facts';
import { children, field, type MaybeNode, type NodeRules, Walker } from '../walker';

/** The state of the function being walked. */
export interface Frame {
  /** The scope with each local's first value. A later assignment shadows it in a new scope. */
  scope: ScopeId;
  results: Expr[];
  yields: Expr[];
  /** The names that assignments do not rebind, because they have an annotation or a `global` statement. */
  fixedNames: Set<string>;
  /** The names of its `global` statements. */
  globalNames?: Set<string>;
  /** A method's first parameter, and the scope of its class. */
  receiver?: { name: string; scope: ScopeId } | undefined;
}

export const textOf = (node: MaybeNode) =>
  node?.type === 'string'
    ? node.text.slice(node.firstChild?.text.length, -(node.lastChild?.text.length ?? 1))
    : undefined;

/** Returns the last name of an expression: `route` for `app.route`, `app.route(…)` and `route[…]`. */
export function lastName(node: MaybeNode): string {
  if (node?.type === 'attribute') return field(node, 'attribute')?.text ?? '';
  if (node?.type === 'call' || node?.type === 'subscript') return lastName(node.firstNamedChild);
  return node?.type === 'identifier' ? node.text : '';
}

export const argumentsOf = (call: MaybeNode) => children(field(call, 'arguments'));

export const keyword = (call: MaybeNode, name: string) =>
  field(
    argumentsOf(call).find((argument) => field(argument, 'name')?.text === name),
    'value',
  );

export class PythonWalker extends Walker {
  frame: Frame = { scope: fileScope, results: [], yields: [], fixedNames: new Set() };
  /** The bound of each `TypeVar` that the file declares. */
  readonly typeVariables = new Map<string, Expr>();
  /** The type parameters of the enclosing classes and functions, by name. */
  typeParameters = new Map<string, Expr>();
  /** Set while a signature or a list of bases is read, where a new type variable becomes a type parameter. */
  newTypeParameters: Expr[] | undefined;
  /** The type that a lambda argument is expected to have. */
  expected: Expr = unknown;
  readonly #variables = new Map<string, { id: SymbolId; annotated: boolean }>();

  constructor(
    facts: FactBuilder,
    protected readonly rules: NodeRules<PythonWalker>,
  ) {
    super(facts);
  }

  get inClass(): boolean {
    return this.facts.scopeAt(this.facts.scope).owner !== undefined;
  }

  /** The scope in which a definition or an import binds its name. */
  get declarationScope(): ScopeId {
    return this.inClass ? this.facts.scope : this.frame.scope;
  }

  isBound(name: string, scope = this.facts.scope): boolean {
    return this.facts.scopeAt(scope).bindings.some((binding) => binding.name === name);
  }

  /**
   * Returns the expression for a name. A class body sees only those of its own names that were assigned
   * earlier.
   */
  name(text: string): Expr {
    const { facts } = this;
    const isOuter = this.inClass && !this.isBound(text);
    return facts.expr('name', text, isOuter ? (facts.scopeAt(facts.scope).parent ?? fileScope) : facts.scope);
  }

  /** Returns the type parameter that a name in an annotation stands for, if it is one. */
  typeParameter(name: string): Expr | undefined {
    const { facts, newTypeParameters } = this;
    const known = this.typeParameters.get(name);
    // A type variable that is imported is recognized by its conventional name.
    const isVariable = this.typeVariables.has(name) || /^_?[A-Z]?T\d?(?:_co|_contra)?$/.test(name);
    if (known || !newTypeParameters || !isVariable) return known;
    const variable = facts.expr(
      'variable',
      name,
      facts.newScope(),
      this.typeVariables.get(name) ?? this.name(name),
    );
    this.typeParameters.set(name, variable);
    newTypeParameters.push(variable);
    return variable;
  }

  /** Reads a signature or a list of bases, and gives the symbol the type parameters that it introduces. */
  readGeneric<Result>(id: SymbolId, definition: Node, read: () => Result): Result {
    const found: Expr[] = [];
    this.typeParameters = new Map(this.typeParameters);
    this.newTypeParameters = found;
    for (const parameter of children(field(definition, 'type_parameters'))) {
      const [, name = '', bound] = /^\**(\w+)(?:\s*:\s*(\w+)$)?/.exec(parameter.text) ?? [];
      this.typeVariables.set(name, bound ? this.facts.expr('instance', this.name(bound)) : unknown);
      this.typeParameter(name);
    }
    const result = read();
    this.newTypeParameters = undefined;
    if (found.length > 0) this.facts.symbolAt(id).typeParameters = found;
    return result;
  }

  /** Returns the variable or field that the current scope declares under a name. */
  variable(name: string): SymbolId | undefined {
    return this.#variables.get(`${this.facts.scope} ${name}`)?.id;
  }

  imports(module: string): boolean {
    return this.facts.facts.imports.some(({ specifier }) => specifier.split('.')[0] === module);
  }

  /** Returns the expression and the node for a name or an attribute, without recording a use of it. */
  target(node: MaybeNode): { target: Expr; at?: Node | undefined } {
    const { facts } = this;
    if (node?.type === 'identifier') {
      return { target: this.name(node.text), at: node };
    }
    const at = field(node, 'attribute');
    return at
      ? { target: facts.member(this.field(node, 'object'), at.text), at }
      : { target: this.value(node) };
  }

  /** Binds an assignment's target. `value` is `undefined` for `None`, which says nothing about the type. */
  assign(target: MaybeNode, value: Expr | undefined, whole: Node, annotated = false): void {
    const { facts, frame } = this;
    if (!target) return;
    if (target.type === 'identifier') this.#assignName(target, value, whole, annotated);
    else if (/^(pattern_list|tuple|list|tuple_pattern|list_pattern)$/.test(target.type)) {
      const items = children(target);
      const isRagged = items.some((item) => item.type.includes('splat'));
      for (const [position, item] of items.entries())
        this.assign(item, isRagged ? unknown : facts.expr('item', value ?? unknown, position), whole);
    } else if (/splat|as_pattern_target|parenthesized/.test(target.type))
      this.assign(target.firstNamedChild, value, whole);
    else {
      const name = field(target, 'attribute');
      if (name && frame.receiver && field(target, 'object')?.text === frame.receiver.name)
        this.#declare(name, value, whole, annotated, frame.receiver.scope);
      this.value(target);
      if (name) Object.assign(facts.facts.uses.at(-1) ?? {}, { assigns: true });
    }
  }

  #assignName(name: Node, value: Expr | undefined, whole: Node, annotated: boolean): void {
    const { facts, frame } = this;
    if (facts.scope === fileScope || this.inClass) this.#declare(name, value, whole, annotated, facts.scope);
    else if (frame.globalNames?.has(name.text)) this.#declare(name, value, whole, annotated, fileScope);
    else if (!frame.fixedNames.has(name.text)) {
      if (annotated) frame.fixedNames.add(name.text);
      const isAgain = this.isBound(name.text, frame.scope);
      if (isAgain) facts.scope = facts.newScope();
      facts.bind(name.text, value ?? unknown, isAgain ? facts.scope : frame.scope);
    }
  }

  /** Declares a variable or an attribute. Repeated assignments add to the value of the same symbol. */
  #declare(name: Node, value: Expr | undefined, whole: Node, annotated: boolean, scope: ScopeId): void {
    const { facts } = this;
    const key = `${scope} ${name.text}`;
    const known = this.#variables.get(key);
    if (known) {
      if (known.annotated || value === undefined) return;
      const symbol = facts.symbolAt(known.id);
      symbol.value = annotated || symbol.value === undefined ? value : this.union([symbol.value, value]);
      known.annotated = annotated;
    } else if (!this.isBound(name.text, scope)) {
      const { owner } = facts.scopeAt(scope);
      const kind = owner === undefined ? 'variable' : 'field';
      const traits = { name: name.text, kind, value, exported: !name.text.startsWith('_') } as const;
      const spans = { whole, name, body: field(whole, 'right') ?? field(whole, 'body') };
      this.#variables.set(key, {
        id: facts.within(scope, owner, () => {
          facts.current = owner ?? (scope === fileScope ? undefined : facts.current);
          return facts.symbol(traits, spans);
        }),
        annotated,
      });
    }
  }
}
