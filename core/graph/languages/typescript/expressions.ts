import { unknown } from '../../facts';
import { declareAssigned, declareAssignedInFunction } from './assigned';
import { bindPattern, walkFunction, walkReturn } from './functions';
import { exportCommonJs } from './imports';
import { assuming, operatorOf, walkStatements } from './narrowing';
import { field, literal, type SyntaxRules, type Walk } from './syntax';

type SyntaxRule = SyntaxRules[string];

function inScope<Result>({ facts }: Walk, work: () => Result): Result {
  return facts.within(facts.newScope(), undefined, work);
}

const external: SyntaxRule = ({ facts }) => facts.expr('external');
const first: SyntaxRule = (walk, node, expected) =>
  node.children.map((part) => walk.value(part, expected))[0];
const block: SyntaxRule = (walk, node) => void inScope(walk, () => walkStatements(walk, node));
const lambda: SyntaxRule = (walk, node, expected) => walkFunction(walk, node, expected);

const branches: SyntaxRule = (walk, node, expected) => {
  const [condition, consequence] = [field(node, 'condition'), field(node, 'consequence')];
  walk.value(condition);
  const options = [
    assuming(walk, condition, true, () => walk.value(consequence, expected)),
    assuming(walk, condition, false, () => walk.value(field(node, 'alternative'), expected)),
  ];
  return node.type === 'if_statement' ? unknown : walk.facts.union(options);
};

export const expressions: SyntaxRules = {
  string: external,
  number: external,
  regex: external,
  true: external,
  false: external,
  null: external,
  undefined: external,
  parenthesized_expression: first,
  non_null_expression: first,
  satisfies_expression: (walk, { children: [value, type] }) => walk.value(value, walk.value(type)),
  jsx_expression: first,
  statement_block: block,
  for_statement: block,
  switch_body: block,
  arrow_function: lambda,
  function_expression: lambda,
  generator_function: lambda,
  if_statement: branches,
  ternary_expression: branches,
  this: ({ facts, self }) => self ?? facts.expr('this', facts.scope),
  super: ({ facts }) => facts.expr('super', facts.scope),
  await_expression: (walk, node) => walk.facts.expr('await', walk.value(node.children[0])),
  spread_element: (walk, node) => walk.facts.expr('element', walk.value(node.children[0])),
  return_statement: (walk, node) => walkReturn(walk, node.children[0]),

  as_expression(walk, { children: [value, type] }) {
    const declared = walk.value(type);
    const written = walk.value(value, declared);
    return type ? declared : written;
  },

  augmented_assignment_expression: (walk, node) =>
    walk.value(field(node, 'right'), walk.value(field(node, 'left'))),
  sequence_expression: (walk, node) => node.children.map((part) => walk.value(part)).at(-1),

  unary_expression(walk, node) {
    const argument = field(node, 'argument');
    if (argument?.type === 'identifier' && walk.facts.source.startsWith('typeof', node.startIndex))
      walk.facts.probe(walk.text(argument));
    return void walk.value(argument);
  },

  array(walk, node, expected) {
    const wanted = expected && walk.facts.expr('element', expected);
    const items = node.children.map((item) => walk.value(item, wanted));
    return walk.facts.expr('list', walk.facts.union(items.slice(0, 8)));
  },

  template_string(walk, node) {
    for (const part of node.children) walk.value(part);
    return walk.facts.expr('external');
  },

  subscript_expression(walk, node) {
    const index = field(node, 'index');
    const [of, name] = [walk.value(field(node, 'object')), literal(walk, index)];
    walk.value(index);
    if (index?.type === 'number') return walk.facts.expr('item', of, Number(walk.text(index)) || 0);
    return name === undefined ? walk.facts.expr('element', of) : walk.facts.member(of, name);
  },

  binary_expression(walk, node, expected) {
    const [left, right] = [field(node, 'left'), field(node, 'right')];
    const operator = operatorOf(walk, node);
    if (operator === 'in') walk.facts.probe(literal(walk, left));
    const walkRight = () => walk.value(right, expected);
    const isLogical = operator === '&&' || operator === '||';
    const values = [
      walk.value(left),
      isLogical ? assuming(walk, left, operator === '&&', walkRight) : walkRight(),
    ];
    if (operator === '&&') return values[1];
    return operator === '||' || operator === '??' ? walk.facts.union(values) : walk.facts.expr('external');
  },

  assignment_expression(walk, node) {
    const declared = exportCommonJs(walk, node) ?? declareAssigned(walk, node);
    if (declared !== undefined) return declared;
    const { facts } = walk;
    const left = field(node, 'left');
    const target = walk.value(left);
    if (left?.type === 'member_expression') Object.assign(facts.facts.uses.at(-1) ?? {}, { assigns: true });
    const value = declareAssignedInFunction(walk, node, target) ?? walk.value(field(node, 'right'), target);
    if (/^using\s/.test(facts.source.slice(node.startIndex, left?.startIndex)))
      bindPattern(walk, left, value);
    const method = facts.facts.symbols[facts.current ?? -1];
    const name = field(left, 'object')?.type === 'this' ? field(left, 'property') : undefined;
    // JavaScript declares a field by assigning to it. React's `state` is declared by the base class.
    if (method?.kind === 'constructor' && name && walk.text(name) !== 'state') {
      const isDeclared = facts
        .scopeAt(method.scope)
        .bindings.some((binding) => binding.name === walk.text(name));
      if (!isDeclared)
        facts.symbol({ name: walk.text(name), kind: 'field', value }, { whole: name }, method.scope);
    }
    return value;
  },

  for_in_statement(walk, node) {
    const items = walk.value(field(node, 'right'));
    const isOf = /\bof\b/.test(
      walk.facts.source.slice(field(node, 'left')?.endIndex, field(node, 'right')?.startIndex),
    );
    return inScope(walk, () => {
      bindPattern(
        walk,
        field(node, 'left'),
        isOf ? walk.facts.expr('element', items) : walk.facts.expr('external'),
      );
      return walk.value(field(node, 'body'));
    });
  },

  catch_clause: (walk, node) =>
    inScope(walk, () => {
      bindPattern(walk, field(node, 'parameter'), unknown);
      return walk.value(field(node, 'body'));
    }),
};
