import type { Node } from 'web-tree-sitter';
import { type Expr, type ScopeId, unknown } from '../../facts';
import { block, ignore, lastValue } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { bindParameter, defineAnonymous } from './declarations';
import { operatorRules } from './operators';
import { typeName } from './types';
import type { JavaWalker } from './walker';

/** Returns the enclosing class's scope. Method lookup starts there, because a local never hides a method. */
function classScope({ facts }: JavaWalker): ScopeId {
  let scope = facts.scope;
  for (
    let at = facts.scopeAt(scope);
    at.owner === undefined && at.parent !== undefined;
    at = facts.scopeAt(scope)
  )
    scope = at.parent;
  return scope;
}

function bindLocal(walk: JavaWalker, type: MaybeNode, named: Node, initial: (declared: Expr) => Expr): void {
  const declared = !type || /^va[rl]$/.test(type.text) ? undefined : walk.value(type);
  const written = declared && walk.withDimensions(declared, field(named, 'dimensions')?.text);
  const value = initial(written ?? unknown);
  const name = field(named, 'name');
  if (name) walk.facts.bind(name.text, written ?? value);
}

function invoke(walk: JavaWalker, node: Node): Expr {
  const { facts } = walk;
  const [object, name] = [field(node, 'object'), field(node, 'name')];
  const text = name?.text ?? '';
  const target = object
    ? facts.member(walk.expecting(unknown, object), text)
    : facts.expr('name', text, classScope(walk));
  return walk.call(target, name, field(node, 'arguments'), walk.values(field(node, 'type_arguments')));
}

function bindPattern(walk: JavaWalker, node: Node): void {
  const [name, type] = children(node).reverse();
  if (name) walk.facts.bind(name.text, walk.value(type));
}

export const expressionRules: NodeRules<JavaWalker> = {
  ...forTypes(
    'block constructor_body for_statement catch_clause try_with_resources_statement switch_rule',
    block,
  ),
  ...operatorRules,
  labeled_statement: (walk, node) => walk.value(node.lastNamedChild),
  return_statement(walk, node) {
    const { type, values } = walk.result;
    values.push(walk.expecting(type, children(node)[0]));
  },
  switch_expression(walk, node) {
    const [outer, subject] = [walk.subject, walk.field(node, 'condition')];
    walk.subject = subject;
    walk.scoped(() => walk.field(node, 'body'));
    walk.subject = outer;
  },
  /** A bare name in a label is a constant in scope, or else one of the enum that the switch is on. */
  switch_label(walk, node) {
    const { facts } = walk;
    for (const label of children(node)) {
      if (label.type !== 'identifier') walk.value(label);
      else {
        const member = facts.member(walk.subject, label.text);
        walk.recordUse('reference', facts.expr('union', member, facts.name(label.text)), label);
      }
    }
  },
  assignment_expression(walk, node) {
    const left = walk.field(node, 'left');
    walk.expecting(left, field(node, 'right'));
    return left;
  },
  ...forTypes('break_statement continue_statement module_declaration', ignore),
  ...forTypes('type_pattern record_pattern_component', bindPattern),
  ...forTypes('parenthesized_expression update_expression', lastValue),
  ...forTypes('annotation marker_annotation', (walk: JavaWalker, node: Node) => {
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
    if (name?.type !== 'identifier') return object;
    return walk.recordUse('reference', walk.facts.member(object, name.text), name, null);
  },
  object_creation_expression(walk, node) {
    const named = typeName(walk, field(node, 'type'));
    // In `outer.new Inner()`, the class is a member of the value before it.
    const outer = node.child(1)?.type === '.' && walk.value(node.firstNamedChild);
    const target = outer === false ? named.target : walk.facts.member(outer, named.at?.text ?? '');
    const instance = walk.construct({ ...named, target }, field(node, 'arguments'));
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
  instanceof_expression(walk, node) {
    bindLocal(walk, field(node, 'right') ?? field(node, 'pattern'), node, () => walk.field(node, 'left'));
    return walk.builtIn('$boolean');
  },
  enhanced_for_statement(walk, node) {
    const element = walk.facts.expr('element', walk.field(node, 'value'));
    walk.scoped(() => {
      bindLocal(walk, field(node, 'type'), node, () => element);
      walk.field(node, 'body');
    });
  },
  cast_expression(walk, node) {
    const type = walk.field(node, 'type');
    walk.expecting(type, field(node, 'value'));
    return type;
  },
  ternary_expression: (walk, node) => walk.union(walk.values(node).slice(1)),
  array_access: (walk, node) => walk.facts.expr('element', walk.values(node)[0] ?? unknown),
  array_creation_expression(walk, node) {
    const dimensions = node
      .childrenForFieldName('dimensions')
      .map(({ type, text }) => (type === 'dimensions' ? text : '['));
    return walk.withDimensions(walk.values(node)[0] ?? unknown, dimensions.join(''));
  },
};
