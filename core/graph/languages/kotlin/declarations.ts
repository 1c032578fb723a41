import type { Node } from 'web-tree-sitter';
import type { SymbolSpans } from '../../fact-builder';
import { type Expr, fileScope, type SymbolId, type SymbolKind, unknown } from '../../facts';
import { lastName } from '../../parse/summarize';
import type { Parameter } from '../typed-walker';
import { childOfType, children, field, type MaybeNode, type NodeRules } from '../walker';
import { addAccessors } from './java-interop';
import { addSpringRoutes } from './routes';
import { isType, receiverTypeOf, typeIn, typeName, typeParameters } from './types';
import { type KotlinWalker, nameOf } from './walker';

/** Returns the node that follows `=`. */
export const initializerOf = (node: Node) => {
  const start = node.children.findIndex(({ type }) => type === '=');
  return start < 0 ? undefined : node.children.slice(start).find((part) => part.isNamed && !part.isExtra);
};

/** Checks whether a declaration, or the class around it, only announces what each platform defines. */
const isExpected = (walk: KotlinWalker, node: Node) =>
  walk.hasModifier(node, 'expect') || walk.facts.facts.symbols[walk.facts.current ?? -1]?.declarationOnly;

export function declare(
  walk: KotlinWalker,
  kind: SymbolKind,
  name: string,
  spans: SymbolSpans & { whole: Node },
) {
  const isPrivate = walk.hasModifier(spans.whole, 'private');
  const traits = {
    exported: !isPrivate,
    fileOnly: (isPrivate && walk.facts.scope === fileScope) || undefined,
    declarationOnly: isExpected(walk, spans.whole) || undefined,
  };
  return walk.declare({ name, kind, ...traits }, spans);
}

/** Binds a function's parameters. A parameter's modifiers come before it, and its default value after it. */
export function bindParameters(walk: KotlinWalker, node: Node): Parameter[] {
  const parameters: Parameter[] = [];
  let isRest = false;
  for (const part of children(childOfType(node, 'function_value_parameters'))) {
    const last = parameters.at(-1);
    if (part.type === 'parameter') {
      const value = walk.value(typeIn(part));
      walk.facts.bind(nameOf(part.firstNamedChild), isRest ? walk.facts.expr('list', value) : value);
      parameters.push({
        value: isRest ? walk.facts.expr('list', value) : value,
        parameterKind: isRest ? 'rest' : 'required',
      });
      isRest = false;
    } else if (part.type === 'parameter_modifiers') {
      walk.value(part);
      isRest = /\bvararg\b/.test(part.text);
    } else if (last) {
      walk.expecting(last.value, part);
      if (last.parameterKind === 'required') last.parameterKind = 'optional';
    }
  }
  return parameters;
}

/** Returns a type itself, or its bound if it is a type parameter of the function being walked. */
function boundOf(walk: KotlinWalker, type: Expr, passed: readonly Expr[] = []): Expr {
  const { facts } = walk;
  const name = lastName(facts.facts, type);
  const bound = facts.scopeAt(facts.scope).bindings.find((binding) => binding.name === name)?.value;
  const parameter = facts.facts.expressions[bound ?? unknown];
  return parameter?.[0] === 'variable' && !passed.includes(type)
    ? boundOf(walk, parameter[3], [...passed, type])
    : type;
}

/** Walks the code of a function or property. An extension also becomes a member of the type that it extends. */
function withOwnReceiver<Result>(walk: KotlinWalker, node: Node, id: SymbolId, code: () => Result): Result {
  const { facts } = walk;
  const written = receiverTypeOf(node);
  if (!written) return code();
  const [type, symbol, self] = [walk.value(written), facts.symbolAt(id), facts.expr('symbol', id)];
  symbol.extensionMethod = true;
  facts.bind(symbol.name, self, facts.newScope({ extension: { type: boundOf(walk, type) } }));
  if (symbol.scope === fileScope) facts.bind(symbol.name, self, walk.extensions);
  return walk.scoped(() => {
    facts.wildcard(type);
    return walk.withReceiver(symbol.name, type, () => walk.scoped(code));
  });
}

/** Walks the body of a function or accessor, and returns the type of its result. */
export function resultOf(walk: KotlinWalker, node: MaybeNode): Expr {
  const parts = children(node);
  const afterName = parts.slice(parts.findIndex(({ type }) => type === 'function_value_parameters') + 1);
  const written = afterName.find(isType);
  const declared = written && walk.value(written);
  const body = children(childOfType(node, 'function_body'))[0];
  const value = walk.branch(() => walk.expecting(declared ?? unknown, body));
  return declared ?? (body && body.type !== 'block' ? value : walk.external);
}

/** Checks whether a function has the form `fun <T> T.configure(): T`. */
function returnsReceiver(node: Node): boolean {
  const [receiver, result] = [receiverTypeOf(node), typeIn(node)];
  const names = children(childOfType(node, 'type_parameters')).map(
    (one) => childOfType(one, 'identifier')?.text,
  );
  return result?.id !== receiver?.id && result?.text === receiver?.text && names.includes(receiver?.text);
}

function defineFunction(walk: KotlinWalker, node: Node): void {
  const [name, body] = [field(node, 'name'), childOfType(node, 'function_body')];
  const id = declare(walk, walk.isInType ? 'method' : 'function', nameOf(name), { whole: node, name, body });
  const symbol = walk.facts.symbolAt(id);
  const annotations = walk.modifiersOf(node);
  symbol.test = annotations.some((text) => /^@([\w.]+\.)?(Parameterized|Repeated)?Test\b/.test(text));
  symbol.entry = symbol.name === 'main' && (symbol.scope === fileScope || annotations.includes('@JvmStatic'));
  addSpringRoutes(walk, node, id);
  const receiver = receiverTypeOf(node);
  const addsRoutes = walk.usesKtor && /^(?:Route|Routing)$/.test(receiver?.text ?? '');
  const routing = addsRoutes ? { prefix: '', router: walk.facts.expr('symbol', id) } : undefined;
  walk.defineFunction(id, () => {
    walk.value(childOfType(node, 'modifiers'));
    return {
      typeParameters: typeParameters(walk, node),
      ...withOwnReceiver(walk, node, id, () => {
        const parameters = bindParameters(walk, node);
        const returns = walk.withRouting(routing, () => resultOf(walk, node));
        return { parameters, returns: returnsReceiver(node) ? walk.self : returns };
      }),
    };
  });
}

/** Binds the variables of a `val`, a loop or a lambda, which may be destructured. */
export function bindVariables(walk: KotlinWalker, node: MaybeNode, value: Expr): void {
  if (node?.type === 'multi_variable_declaration') {
    for (const [position, item] of children(node).entries())
      bindVariables(walk, item, walk.facts.expr('item', value, position));
  } else if (node) {
    const type = typeIn(node);
    walk.bindLocal(nameOf(childOfType(node, 'identifier')), type ? walk.value(type) : value);
  }
}

/** Walks a property's initializer or delegate, and returns its value. */
function initialValue(walk: KotlinWalker, node: Node, declared: Expr): Expr {
  const delegate = children(childOfType(node, 'property_delegate'))[0];
  if (!delegate) return walk.expecting(declared, initializerOf(node));
  const value = walk.value(delegate);
  return /^lazy\b/.test(delegate.text)
    ? walk.facts.expr('element', value)
    : walk.facts.expr('call', walk.facts.member(value, 'getValue'));
}

function defineProperty(walk: KotlinWalker, node: Node): void {
  const variable = childOfType(node, 'variable_declaration', 'multi_variable_declaration');
  const name = childOfType(variable, 'identifier');
  const written = typeIn(variable);
  if (!name || (!walk.isInType && walk.facts.scope !== fileScope)) {
    const declared = written && walk.value(written);
    const value = initialValue(walk, node, declared ?? unknown);
    if (name) walk.bindLocal(nameOf(name), declared ?? value);
    else bindVariables(walk, variable, value);
    return;
  }
  const [getter, setter] = [childOfType(node, 'getter'), childOfType(node, 'setter')];
  const body = initializerOf(node) ?? childOfType(node, 'property_delegate', 'getter', 'setter');
  const id = declare(walk, walk.isInType ? 'field' : 'variable', nameOf(name), { whole: node, name, body });
  walk.defineValue(id, () => {
    walk.value(childOfType(node, 'modifiers'));
    typeParameters(walk, node);
    return withOwnReceiver(walk, node, id, () => {
      const declared = written && walk.value(written);
      const initial = initialValue(walk, node, declared ?? unknown);
      const type = walk.scoped(() => {
        walk.facts.bind('field', declared ?? initial);
        const read = resultOf(walk, getter);
        return declared ?? (initial === unknown ? read : initial);
      });
      if (setter)
        walk.scoped(() => {
          for (const local of ['field', nameOf(childOfType(setter, 'identifier'))])
            walk.facts.bind(local, type);
          resultOf(walk, setter);
        });
      return type;
    });
  });
  addAccessors(walk, node, id);
}

function addImport(walk: KotlinWalker, node: Node): void {
  const { facts } = walk;
  const parts = children(childOfType(node, 'qualified_identifier'));
  const names = parts.map(nameOf);
  const isWildcard = node.children.some(({ type }) => type === '*');
  const target = walk.importDotted(names, isWildcard, node);
  if (isWildcard) {
    facts.wildcard(target);
    return;
  }
  const name = nameOf(childOfType(node, 'identifier') ?? parts.at(-1));
  facts.alias(name, walk.recordUse('import', target, parts.at(-1)));
  if (/^[a-z]/.test(name)) facts.alias(name, target, walk.extensions);
}

export const declarationRules: NodeRules<KotlinWalker> = {
  package_header(walk, node) {
    walk.facts.scopeAt(fileScope).namespace = children(node.firstNamedChild).map(nameOf).join('.');
  },
  import: addImport,
  function_declaration: defineFunction,
  property_declaration: defineProperty,
  type_alias(walk, node) {
    const [name, body] = [field(node, 'type'), typeIn(node)];
    const id = declare(walk, 'type', nameOf(name), { whole: node, name, body });
    walk.defineValue(id, () => {
      walk.facts.symbolAt(id).typeParameters = typeParameters(walk, node);
      const type = walk.value(body);
      walk.facts.alsoKnownAs(nameOf(name), type);
      return type;
    });
  },
  annotation(walk, node) {
    for (const part of children(node)) {
      if (part.type !== 'constructor_invocation') walk.value(part);
      else {
        walk.instance('reference', typeName(walk, part.firstNamedChild));
        walk.value(part.lastNamedChild);
      }
    }
  },
};
