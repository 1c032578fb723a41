import { type Arity, type Expr, type ScopeId, type SymbolId, type SymbolTraits, unknown } from '../../facts';
import { pluginRouter } from './mounts';
import { walkStatements } from './narrowing';
import { walkDecorators } from './nest';
import { child, field, nameOf, type SyntaxNode, type Walk, withSelf } from './syntax';

/** Binds each name of a parameter or a declaration. */
export function bindPattern(walk: Walk, node: SyntaxNode | undefined, value: Expr, isAlias = false): void {
  const { facts } = walk;
  const member = (key: SyntaxNode) => {
    const target = facts.member(value, nameOf(walk, key));
    facts.use('reference', target, key);
    return target;
  };
  switch (node?.type) {
    case 'identifier':
      if (isAlias) facts.alias(walk.text(node), value);
      else facts.bind(walk.text(node), value);
      break;
    case 'shorthand_property_identifier_pattern':
      facts.alias(walk.text(node), member(node));
      break;
    case 'pair_pattern':
      bindPattern(walk, field(node, 'value'), member(field(node, 'key') ?? node), true);
      break;
    case 'assignment_pattern':
    case 'object_assignment_pattern':
      bindPattern(walk, field(node, 'left'), value, isAlias);
      walk.value(field(node, 'right'));
      break;
    case 'object_pattern':
    case 'rest_pattern':
      for (const part of node.children) bindPattern(walk, part, value);
      break;
    case 'array_pattern':
      for (const [position, part] of node.children.entries())
        bindPattern(walk, part, part.type === 'rest_pattern' ? value : facts.expr('item', value, position));
  }
}

export function typeParametersOf(walk: Walk, node: SyntaxNode): Expr[] | undefined {
  return field(node, 'type_parameters')?.children.map((parameter) => {
    const [constraint, fallback] = [
      walk.value(field(parameter, 'constraint')),
      walk.value(field(parameter, 'value')),
    ];
    return walk.facts.typeParameter(walk.text(field(parameter, 'name')), constraint || fallback);
  });
}

function parametersOf(node: SyntaxNode): SyntaxNode[] {
  const single = field(node, 'parameter');
  return single
    ? [single]
    : (field(node, 'parameters')?.children ?? []).filter(
        (parameter) => field(parameter, 'pattern')?.type !== 'this',
      );
}

function arityOf(node: SyntaxNode): Arity {
  const parameters = parametersOf(node);
  const isRest = (parameter: SyntaxNode) => field(parameter, 'pattern')?.type === 'rest_pattern';
  const isRequired = (parameter: SyntaxNode) =>
    parameter.type !== 'optional_parameter' && !field(parameter, 'value') && !isRest(parameter);
  return {
    min: parameters.findLastIndex(isRequired) + 1,
    max: parameters.some(isRest) ? null : parameters.length,
  };
}

const returned = new WeakMap<Walk, { expected: Expr; results: Expr[]; scope: ScopeId }>();

export function walkReturn(walk: Walk, node: SyntaxNode | undefined): undefined {
  const frame = returned.get(walk);
  const value = walk.value(node, frame?.expected);
  frame?.results.push(value);
}

export const isInFunction = (walk: Walk) => returned.has(walk);
export const functionScope = (walk: Walk) => returned.get(walk)?.scope;

/**
 * Returns the value of `this` in a function. For a `function`, that is its `this` parameter, the object that
 * holds it, or else the instance that `new` would create.
 */
function selfIn(walk: Walk, node: SyntaxNode, symbol: SymbolId | undefined, holder: Expr | undefined) {
  if (!/function/.test(node.type) || node.type === 'arrow_function') return walk.self;
  const first = field(node, 'parameters')?.children[0];
  if (field(first, 'pattern')?.type === 'this') return walk.value(field(first, 'type'));
  return (
    holder ??
    (symbol === undefined ? unknown : walk.facts.expr('instance', walk.facts.expr('symbol', symbol)))
  );
}

export function walkFunction(
  walk: Walk,
  node: SyntaxNode,
  expected: Expr,
  symbol?: SymbolId,
  holder?: Expr,
): Expr {
  const { facts } = walk;
  const around = facts.scope;
  const ownName = node.type === 'function_expression' && walk.text(field(node, 'name'));
  const parent = ownName ? facts.newScope() : around;
  if (ownName) facts.bind(ownName, symbol === undefined ? unknown : facts.expr('symbol', symbol), parent);
  return facts.within(facts.newScope({ parent }), symbol, () => {
    const typeParameters = typeParametersOf(walk, node);
    const parameters = parametersOf(node).map((parameter, position) => {
      const pattern = field(parameter, 'pattern') ?? parameter;
      const hasToken = walkDecorators(walk, parameter);
      const readType = () => walk.value(field(parameter, 'type'));
      const isInjected = !hasToken && walk.isInjectable && walk.text(field(node, 'name')) === 'constructor';
      const declared = isInjected ? facts.injecting(readType) : readType();
      const fallback = walk.value(field(parameter, 'value'));
      const isRest = pattern.type === 'rest_pattern';
      const passed = expected && facts.expr('parameter', expected, position);
      const type =
        declared ||
        (passed && isRest ? facts.expr('list', passed) : passed) ||
        (field(parameter, 'value')?.type === 'object' ? walk.facts.union([fallback, unknown]) : fallback);
      bindPattern(walk, pattern, type);
      if (
        child(parameter, 'accessibility_modifier') ||
        /\breadonly\s+$/.test(facts.source.slice(parameter.startIndex, pattern.startIndex))
      )
        facts.symbol(
          { name: walk.text(pattern), kind: 'field', value: type },
          { whole: parameter, name: pattern },
          around,
        );
      return isRest ? facts.expr('rest', type) : type;
    });
    const declared = walk.value(field(node, 'return_type') ?? field(node, 'type'));
    const [body, outer, results] = [field(node, 'body'), returned.get(walk), [] as Expr[]];
    const wanted = declared || (expected && facts.expr('call', expected));
    const isAsync =
      facts.source.startsWith('async', node.startIndex) ||
      /^: *Promise</.test(walk.text(field(node, 'return_type')));
    returned.set(walk, {
      expected: wanted && isAsync ? facts.expr('await', wanted) : wanted,
      results,
      scope: facts.scope,
    });
    withSelf(walk, selfIn(walk, node, symbol, holder), () =>
      body?.type === 'statement_block' ? walkStatements(walk, body) : walkReturn(walk, body),
    );
    if (outer) returned.set(walk, outer);
    else returned.delete(walk);
    const router = parameters.length > 0 && pluginRouter(walk);
    if (router) parameters[0] = facts.expr('union', parameters[0] ?? unknown, router);
    const value = facts.expr(
      'function',
      declared || walk.facts.union(symbol !== undefined && wanted ? [wanted, ...results] : results),
      ...parameters,
    );
    if (symbol !== undefined) Object.assign(facts.symbolAt(symbol), { value, typeParameters });
    return value;
  });
}

/** Declares a function. `whole` is the declaration that names it, if that is not the function node itself. */
export function declareFunction(
  walk: Walk,
  node: SyntaxNode,
  traits: SymbolTraits,
  {
    whole = node,
    name = field(whole, 'name'),
    expected = unknown,
    self,
  }: { whole?: SyntaxNode; name?: SyntaxNode | undefined; expected?: Expr; self?: Expr } = {},
): Expr {
  const body = field(node, 'body');
  const symbol = walk.facts.symbol(
    { ...traits, arity: arityOf(node), declarationOnly: body ? undefined : true },
    { whole, name, body },
  );
  walkFunction(walk, node, expected, symbol, self);
  return walk.facts.expr('symbol', symbol);
}
