import type { Node } from 'web-tree-sitter';
import { type Expr, type ScopeId, unknown } from '../../facts';
import { block, ignore, lastValue, literal, type TypedWalker } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { bindParameter, defineAnonymous } from './declarations';
import { typeName } from './types';

/** Returns the enclosing class's scope. Method lookup starts there, because a local never hides a method. */
function classScope({ facts }: TypedWalker): ScopeId {
  let scope = facts.scope;
  for (
    let at = facts.scopeAt(scope);
    at.owner === undefined && at.parent !== undefined;
    at = facts.scopeAt(scope)
  )
    scope = at.parent;
  return scope;
}

function bindLocal(walk: TypedWalker, type: MaybeNode, named: Node, initial: (declared: Expr) => Expr): void {
  const declared = !type || type.text === 'var' ? undefined : walk.value(type);
  const value = initial(declared ?? unknown);
  const name = field(named, 'name');
  if (name) walk.facts.bind(name.text, declared ?? value);
}

function invoke(walk: TypedWalker, node: Node): Expr {
  const { facts } = walk;
  const [object, name] = [field(node, 'object'), field(node, 'name')];
  const text = name?.text ?? '';
  const target = object ? facts.member(walk.value(object), text) : facts.expr('name', text, classScope(walk));
  return walk.call(target, name, field(node, 'arguments'));
}

function bindPattern(walk: TypedWalker, node: Node): void {
  const [name, type] = children(node).reverse();
  if (name) walk.facts.bind(name.text, walk.value(type));
}

export const expressionRules: NodeRules<TypedWalker> = {
  ...forTypes(
    'block constructor_body for_statement catch_clause try_with_resources_statement switch_rule',
    block,
  ),
  ...forTypes(
    'string_literal character_literal decimal_integer_literal decimal_floating_point_literal true false null_literal class_literal binary_expression',
    literal,
  ),
  ...forTypes('break_statement continue_statement module_declaration', ignore),
  ...forTypes('type_pattern record_pattern_component', bindPattern),
  ...forTypes('parenthesized_expression assignment_expression', lastValue),
  ...forTypes('annotation marker_annotation', (walk: TypedWalker, node: Node) => {
    const name = field(node, 'name');
    if (name?.type === 'identifier') walk.recordUse('reference', walk.facts.type(name.text), name);
    walk.field(node, 'arguments');
  }),
  element_value_pair: (walk, node) => walk.field(node, 'value'),
  identifier: (walk, node) => walk.recordUse('reference', walk.facts.name(node.text), node),
  this: (walk) => walk.self,
  super: (walk) => walk.facts.expr('super', walk.facts.scope),
  method_invocation: invoke,
  field_access(walk, node) {
    const [object, name] = [walk.field(node, 'object'), field(node, 'field')];
    if (name?.type !== 'identifier') return walk.facts.expr('instance', object);
    return walk.recordUse('reference', walk.facts.member(object, name.text), name);
  },
  method_reference(walk, node) {
    const [object, name] = [walk.value(node.firstNamedChild), node.lastChild];
    if (name?.type !== 'identifier') return unknown;
    return walk.recordUse('reference', walk.facts.member(object, name.text), name, null);
  },
  object_creation_expression(walk, node) {
    const instance = walk.construct(typeName(walk, field(node, 'type')), field(node, 'arguments'));
    const body = childOfType(node, 'class_body');
    return body ? defineAnonymous(walk, node, body, instance) : instance;
  },
  explicit_constructor_invocation(walk, node) {
    walk.call(walk.field(node, 'constructor'), field(node, 'constructor'), field(node, 'arguments'));
  },
  lambda_expression(walk, node) {
    const list = field(node, 'parameters');
    const bind = (parameter: Node, passed: Expr) =>
      parameter.type === 'identifier'
        ? walk.facts.bind(parameter.text, passed)
        : bindParameter(walk, parameter);
    return walk.lambda(list?.type === 'identifier' ? [list] : children(list), bind, field(node, 'body'));
  },
  local_variable_declaration(walk, node) {
    for (const declarator of node.childrenForFieldName('declarator'))
      bindLocal(walk, field(node, 'type'), declarator, (type) =>
        walk.expecting(type, field(declarator, 'value')),
      );
  },
  resource: (walk, node) => bindLocal(walk, field(node, 'type'), node, () => walk.field(node, 'value')),
  catch_formal_parameter: (walk, node) =>
    bindLocal(walk, childOfType(node, 'catch_type'), node, () => unknown),
  instanceof_expression: (walk, node) =>
    bindLocal(walk, field(node, 'right') ?? field(node, 'pattern'), node, () => walk.field(node, 'left')),
  enhanced_for_statement(walk, node) {
    const element = walk.facts.expr('element', walk.field(node, 'value'));
    walk.scoped(() => {
      bindLocal(walk, field(node, 'type'), node, () => element);
      walk.field(node, 'body');
    });
  },
  cast_expression: (walk, node) => walk.values(node)[0],
  ternary_expression: (walk, node) => walk.union(walk.values(node).slice(1)),
  array_access: (walk, node) => walk.facts.expr('element', walk.values(node)[0] ?? unknown),
  array_creation_expression: (walk, node) => walk.facts.expr('list', walk.values(node)[0] ?? unknown),
};
