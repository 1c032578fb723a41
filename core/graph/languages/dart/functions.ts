import type { Node } from 'web-tree-sitter';
import type { SymbolSpans } from '../../fact-builder';
import { type Expr, type SymbolId, type SymbolKind, unknown } from '../../facts';
import { type Parameter, plainName } from '../typed-walker';
import { childOfType, children, type MaybeNode } from '../walker';
import { callWith, setterKey } from './chains';
import type { DartWalker } from './walker';

/** Returns the nodes that follow `=`. */
export function afterEquals(node: Node): Node[] {
  const equals = node.children.findIndex(({ type }) => type === '=');
  return equals < 0 ? [] : node.children.slice(equals).filter((part) => part.isNamed && !part.isExtra);
}

export function declare(
  walk: DartWalker,
  kind: SymbolKind,
  name: string,
  spans: SymbolSpans,
  key?: string,
): SymbolId {
  const { facts } = walk;
  const header = facts.source.slice(spans.whole.startIndex, spans.name?.startIndex ?? spans.whole.startIndex);
  const traits = {
    exported: !name.startsWith('_'),
    static: /\bstatic\s/.test(header) || undefined,
    extensionMethod: facts.scopeAt(facts.scope).extension ? true : undefined,
  };
  return walk.declare({ name, kind, key, ...traits }, spans);
}

export function typeParameters(walk: DartWalker, node: MaybeNode): Expr[] {
  return children(childOfType(node, 'type_parameters')).map((parameter) =>
    walk.facts.typeParameter(
      childOfType(parameter, 'type_identifier')?.text ?? '',
      walk.typeAmong(children(childOfType(parameter, 'type_bound'))),
    ),
  );
}

function bindParameter(walk: DartWalker, node: Node, passed: Expr): Expr {
  const { facts } = walk;
  const forwarded = childOfType(node, 'constructor_param', 'super_formal_parameter');
  const name = children(forwarded ?? node).findLast(({ type }) => type === 'identifier');
  const own = childOfType(node, 'formal_parameter_list');
  let value = walk.typeAmong(children(node)) ?? passed;
  if (own)
    value = facts.expr(
      'function',
      value,
      ...walk.scoped(() => bindParameters(walk, own)).map((inner) => inner.value),
    );
  if (forwarded) value = facts.expr('instance', facts.member(walk.self, name?.text ?? ''));
  if (forwarded?.type === 'constructor_param')
    walk.recordUse('reference', facts.member(walk.self, name?.text ?? ''), name);
  facts.bind(name?.text ?? '', value);
  return value;
}

/** Binds a list of parameters. One with no type takes that of its position in the function type `expected`. */
export function bindParameters(walk: DartWalker, list: MaybeNode, expected = unknown): Parameter[] {
  const optional = children(childOfType(list, 'optional_formal_parameters'));
  const isParameter = ({ type }: Node) => type === 'formal_parameter';
  const required = children(list).filter(isParameter);
  walk.chains(optional.filter((part) => !isParameter(part)));
  return [...required, ...optional.filter(isParameter)].map((node, position) => {
    const isRequired =
      position < required.length ||
      node.previousSibling?.type === 'required' ||
      node.text.startsWith('required ');
    const value = bindParameter(walk, node, expected && walk.facts.expr('parameter', expected, position));
    return { value, parameterKind: isRequired ? 'required' : 'optional' };
  });
}

/** Walks a function's body, and returns its value if it is an expression. */
export function walkBody(walk: DartWalker, body: MaybeNode, returns: Expr): Expr {
  const isBlock = childOfType(body, 'block') !== undefined;
  const value = walk.returning(returns, () => walk.chain(isBlock ? unknown : returns, children(body)));
  return isBlock ? unknown : value;
}

/** Walks what follows a constructor's colon: `field = value`, `super.named(…)` or `this(…)`. */
function walkInitializer(walk: DartWalker, node: Node): void {
  const { facts } = walk;
  const [first, list] = [node.firstNamedChild, childOfType(node, 'arguments')];
  if (first?.type === 'field_initializer') {
    const name = childOfType(first, 'identifier');
    walk.chain(
      walk.recordUse('reference', facts.member(walk.self, name?.text ?? ''), name),
      afterEquals(first),
    );
  } else if (list) {
    const [type, name] = [
      first?.type === 'super' ? walk.superclass : walk.self,
      childOfType(node, 'identifier'),
    ];
    callWith(walk, name ? plainName(facts.member(type, name.text), name) : plainName(type, first), list);
  } else walk.values(node);
}

/** Declares a function, a method, an accessor, an operator or a constructor. `parts` are the whole declaration. */
export function defineFunction(
  walk: DartWalker,
  signature: Node,
  parts: readonly Node[],
  whole: SymbolSpans['whole'],
) {
  const { facts, self } = walk;
  const form = signature.type.replace('_signature', '');
  const header = children(signature);
  const list = childOfType(signature, 'formal_parameter_list');
  const names = header.filter(
    (part) => part.type === 'identifier' && part.startIndex < (list ?? whole).endIndex,
  );
  const isConstructor = form.includes('constructor');
  const at = form === 'operator' ? list?.previousSibling : names.at(-1);
  const name = form === 'operator' ? `operator ${at?.text}` : (at?.text ?? '');
  // A named constructor is called by its name, as a static method is, and never by calling the class.
  const isUnnamed = isConstructor && names.length === 1;
  const isAccessor = form === 'getter' || form === 'setter';
  const [member, topLevel] = isAccessor
    ? (['field', 'variable'] as const)
    : (['method', 'function'] as const);
  const body = parts.find(({ type }) => type === 'function_body');
  const initializers = parts.find(({ type }) => type === 'initializers' || type === 'redirection');
  const hasGetter =
    form === 'setter' && new RegExp(`\\bget ${name.replaceAll('$', '\\$')}\\b`).test(facts.source);
  const kind = isUnnamed ? 'constructor' : walk.isInType ? member : topLevel;
  const id = declare(
    walk,
    kind,
    name,
    { whole, name: at, body: initializers ?? body },
    hasGetter ? `set ${name}` : undefined,
  );
  const symbol = facts.symbolAt(id);
  if (hasGetter) facts.bind(setterKey(name), walk.holderOf(name, facts.expr('symbol', id)));
  if (isConstructor && !isUnnamed) symbol.static = true;
  if (name === 'main' && kind === 'function') symbol.entry = true;
  let held = unknown;
  walk.defineFunction(id, () =>
    walk.branch(() => {
      walk.chains(parts.filter(({ type }) => type === 'annotation'));
      const generic = typeParameters(walk, signature);
      const parameters = bindParameters(walk, list);
      const returns = isConstructor ? self : (walk.typeAmong(header) ?? unknown);
      if (form.startsWith('redirecting')) walk.chains(afterEquals(signature));
      for (const entry of initializers?.type === 'redirection' ? [initializers] : children(initializers))
        walkInitializer(walk, entry);
      const result = walkBody(walk, body, returns);
      held = form === 'setter' ? (parameters[0]?.value ?? unknown) : returns || result;
      return { typeParameters: generic, parameters, returns: held };
    }),
  );
  if (isAccessor) Object.assign(symbol, { arity: undefined, value: held });
}
