import { type Expr, type UseKind, unknown } from '../../facts';
import { walkFunction } from './functions';
import { guarded } from './narrowing';
import { field, literal, type SyntaxNode, type SyntaxRules, type Walk } from './syntax';

const operators = new Map<string, 'call' | 'instance' | 'await'>([
  ['ReturnType', 'call'],
  ['InstanceType', 'instance'],
  ['Awaited', 'await'],
]);

export function typeReference(walk: Walk, node: SyntaxNode, kind: UseKind, typeArguments?: SyntaxNode): Expr {
  const { facts } = walk;
  if (node.type === 'generic_type')
    return typeReference(walk, field(node, 'name') ?? node, kind, field(node, 'type_arguments'));
  const qualifier = field(node, 'module') ?? field(node, 'object');
  const name = qualifier ? (node.children.at(-1) ?? node) : node;
  if (!name.type.endsWith('identifier')) return facts.expr('instance', walk.value(node));
  const plain = name.type === 'identifier' ? facts.name(walk.text(name)) : facts.type(walk.text(name));
  const type = qualifier ? facts.member(walk.value(qualifier), walk.text(name)) : plain;
  facts.use(kind, type, name);
  const given = (typeArguments?.children ?? []).map((argument) => walk.value(argument));
  const operator = qualifier ? undefined : operators.get(walk.text(name));
  return operator && given[0] ? facts.expr(operator, given[0]) : facts.expr('instance', type, ...given);
}

const reference: SyntaxRules[string] = (walk, node) => typeReference(walk, node, 'reference');
const inner: SyntaxRules[string] = (walk, node) => walk.value(node.children.at(-1));
const combined: SyntaxRules[string] = (walk, node) =>
  walk.facts.union(node.children.map((option) => walk.value(option)));

export const types: SyntaxRules = {
  type_identifier: reference,
  nested_type_identifier: reference,
  generic_type: reference,
  type_annotation: inner,
  type_predicate_annotation: inner,
  parenthesized_type: inner,
  readonly_type: inner,
  optional_type: inner,
  constraint: inner,
  default_type: inner,
  type_query: inner,
  union_type: combined,
  intersection_type: combined,
  function_type: (walk, node) => walkFunction(walk, node, unknown),
  constructor_type: (walk, node) => walkFunction(walk, node, unknown),
  instantiation_expression: (walk, { children: [value, list] }) =>
    walk.facts.expr('generic', walk.value(value), ...(list?.children ?? []).map((type) => walk.value(type))),
  infer_type: (walk, { children: [name, bound] }) =>
    walk.facts.within(walk.inferScope ?? walk.facts.scope, undefined, () =>
      walk.facts.typeParameter(walk.text(name), walk.value(bound)),
    ),
  rest_type: (walk, node) => walk.facts.expr('element', walk.value(node.children[0])),
  this_type: ({ facts }) => facts.expr('this', facts.scope),
  literal_type: ({ facts }) => facts.expr('external'),
  array_type: (walk, node) => walk.facts.expr('list', walk.value(node.children[0])),
  tuple_type: (walk, node) =>
    walk.facts.expr('tuple', ...node.children.map((item) => walk.value(field(item, 'type') ?? item))),
  // These become an empty union, because the `unknown` expression is 0 and would read as "no annotation".
  predefined_type: (walk, node) =>
    /^(?:any|unknown|object)$/.test(walk.text(node)) ? walk.facts.expr('union') : walk.facts.expr('external'),

  /** The condition is not evaluated, so the type is either branch. */
  conditional_type(walk, node) {
    const outer = walk.inferScope;
    walk.inferScope = walk.facts.newScope();
    const parts = walk.facts.within(walk.inferScope, undefined, () =>
      node.children.map((part) => walk.value(part)),
    );
    walk.inferScope = outer;
    return walk.facts.union(parts.slice(2));
  },

  lookup_type(walk, { children: [object, index] }) {
    const [of, name] = [walk.value(object), literal(walk, index?.children[0])];
    walk.value(index);
    return name === undefined ? walk.facts.expr('element', of) : walk.facts.member(of, name);
  },

  type_predicate(walk, node) {
    const scope = walk.facts.newScope();
    walk.facts.bind(guarded, walk.value(field(node, 'type')), scope);
    return walk.facts.expr('record', scope);
  },

  object_type(walk, node) {
    const scope = walk.facts.newScope();
    walk.facts.within(scope, undefined, () => node.children.map((member) => walk.value(member)));
    return walk.facts.expr('record', scope);
  },
};
