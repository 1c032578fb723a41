import type { Node } from 'web-tree-sitter';
import { type Expr, type SymbolId, type SymbolKind, unknown } from '../../facts';
import type { Parameter } from '../typed-walker';
import { childOfType, children, field, forTypes, type NodeRules } from '../walker';
import { callWith } from './calls';
import { bindParameters, declare, initializerOf } from './declarations';
import { addAccessors } from './java-interop';
import { typeIn, typeName, typeParameters } from './types';
import { type KotlinWalker, nameOf } from './walker';

const bodyOf = (node: Node) => childOfType(node, 'class_body', 'enum_class_body');

const specifiersOf = (node: Node) =>
  children(childOfType(node, 'delegation_specifiers')).flatMap(
    (specifier) => children(specifier).at(-1) ?? [],
  );

const classParametersOf = (node: Node) =>
  children(childOfType(childOfType(node, 'primary_constructor'), 'class_parameters'));

const isProperty = (parameter: Node) =>
  parameter.children.some(({ type }) => type === 'val' || type === 'var');

/** Walks one supertype, with the arguments of its constructor or the value that it delegates to. */
function walkBase(walk: KotlinWalker, node: Node, kind: SymbolKind): Expr {
  const isClass = node.type === 'constructor_invocation';
  const [type, rest] = isClass || node.type === 'explicit_delegation' ? children(node) : [node];
  if (type?.type !== 'user_type') return walk.value(node);
  const name = typeName(walk, type);
  if (isClass) callWith(walk, name.target, name.at, { list: rest });
  else walk.value(rest);
  return walk.instance(isClass || kind === 'interface' ? 'extends' : 'implements', name);
}

/** Binds the primary constructor's parameters, which the supertypes and the initializers can use. */
function bindClassParameters(walk: KotlinWalker, node: Node): Parameter[] {
  return classParametersOf(node).map((parameter) => {
    const usesBefore = walk.facts.facts.uses.length;
    const value = walk.value(typeIn(parameter));
    // A property records the uses of its own type.
    if (isProperty(parameter)) walk.facts.facts.uses.length = usesBefore;
    const isRest = walk.hasModifier(parameter, 'vararg');
    walk.facts.bind(
      nameOf(childOfType(parameter, 'identifier')),
      isRest ? walk.facts.expr('list', value) : value,
    );
    return { value, parameterKind: isRest ? 'rest' : initializerOf(parameter) ? 'optional' : 'required' };
  });
}

function definePrimaryConstructor(
  walk: KotlinWalker,
  node: Node,
  name: string,
  parameters: Parameter[],
): void {
  const whole = childOfType(node, 'primary_constructor');
  if (!whole) return;
  const walkDefault = (parameter: Node, type: Expr) => {
    walk.value(childOfType(parameter, 'modifiers'));
    walk.expecting(type, initializerOf(parameter));
  };
  const all = classParametersOf(node);
  walk.defineFunction(declare(walk, 'constructor', name, { whole, name: field(node, 'name') }), () => {
    for (const [position, parameter] of all.entries())
      if (!isProperty(parameter)) walkDefault(parameter, parameters[position]?.value ?? unknown);
    return { parameters, returns: unknown };
  });
  for (const parameter of all.filter(isProperty)) {
    const at = childOfType(parameter, 'identifier');
    const id = declare(walk, 'field', nameOf(at), {
      whole: parameter,
      name: at,
      body: initializerOf(parameter),
    });
    walk.defineValue(id, () => {
      const type = walk.value(typeIn(parameter));
      walkDefault(parameter, type);
      return walk.hasModifier(parameter, 'vararg') ? walk.facts.expr('list', type) : type;
    });
    addAccessors(walk, parameter, id);
  }
}

/** Binds the members that the compiler adds to a data class or an enum. */
function bindGenerated(walk: KotlinWalker, node: Node, self: Expr): void {
  const { facts } = walk;
  if (walk.hasModifier(node, 'data')) facts.bind('copy', facts.expr('function', self));
  if (!walk.hasModifier(node, 'enum')) return;
  facts.bind('valueOf', facts.expr('function', self));
  facts.bind('values', facts.expr('function', facts.expr('list', self)));
  facts.bind('entries', facts.expr('list', self));
}

function defineBody(walk: KotlinWalker, node: Node, id: SymbolId, extraBases: Expr[] = []): Expr {
  const { name, kind } = walk.facts.symbolAt(id);
  let parameters: Parameter[] = [];
  const header = () => {
    walk.value(childOfType(node, 'modifiers'));
    const generic = typeParameters(walk, node);
    parameters = bindClassParameters(walk, node);
    const bases = specifiersOf(node).map((base) => walkBase(walk, base, kind));
    return { typeParameters: generic, bases: [...bases, ...extraBases] };
  };
  return walk.defineType(id, header, () =>
    walk.withReceiver(name, walk.self, () => {
      bindGenerated(walk, node, walk.self);
      definePrimaryConstructor(walk, node, name, parameters);
      walk.values(bodyOf(node));
    }),
  );
}

function defineType(walk: KotlinWalker, node: Node): Expr {
  const isInterface =
    node.children.some(({ type }) => type === 'interface') || walk.hasModifier(node, 'annotation');
  const kind = isInterface ? 'interface' : walk.hasModifier(node, 'enum') ? 'enum' : 'class';
  const name = field(node, 'name') ?? node.children.find(({ type }) => type === 'companion');
  const text = name?.type === 'companion' ? 'Companion' : nameOf(name);
  const id = declare(walk, kind, text, { whole: node, name, body: bodyOf(node) });
  return defineBody(walk, node, id, kind === 'enum' ? [walk.builtIn('Enum')] : []);
}

function defineAnonymous(walk: KotlinWalker, node: Node, bases?: Expr[]): Expr {
  const spans = { whole: node, body: bodyOf(node) };
  const id = walk.scoped(() => walk.declare({ name: 'anonymous', kind: 'class' }, spans));
  return defineBody(walk, node, id, bases);
}

export const classRules: NodeRules<KotlinWalker> = {
  ...forTypes('class_declaration object_declaration', defineType),
  companion_object: (walk, node) => walk.facts.wildcard(defineType(walk, node)),
  object_literal: (walk, node) => defineAnonymous(walk, node),
  secondary_constructor(walk, node) {
    const [name, body] = [
      node.children.find(({ type }) => type === 'constructor'),
      childOfType(node, 'block'),
    ];
    const owner = walk.receivers.at(-1)?.label ?? '';
    walk.defineFunction(declare(walk, 'constructor', owner, { whole: node, name, body }), () => {
      walk.value(childOfType(node, 'modifiers'));
      const parameters = bindParameters(walk, node);
      const delegation = childOfType(node, 'constructor_delegation_call');
      const keyword = delegation?.firstChild;
      const target = walk.facts.expr(keyword?.type === 'super' ? 'super' : 'this', walk.facts.scope);
      if (delegation) callWith(walk, target, keyword, { list: childOfType(delegation, 'value_arguments') });
      walk.value(body);
      return { parameters, returns: unknown };
    });
  },
  enum_entry(walk, node) {
    const [self, name, list] = [
      walk.self,
      childOfType(node, 'identifier'),
      childOfType(node, 'value_arguments'),
    ];
    const id = declare(walk, 'field', nameOf(name), { whole: node, name, body: list ?? bodyOf(node) });
    walk.defineValue(id, () => {
      walk.value(list);
      return bodyOf(node) ? defineAnonymous(walk, node, [self]) : self;
    });
  },
};
