import { type Expr, type UseKind, unknown } from '../../facts';
import { declareFunction } from './functions';
import { basePathRouter, recordMount, routerFrom } from './mounts';
import { recordGlobalPrefix } from './nest';
import { recordRoute } from './routes';
import { field, isFunction, literal, type SyntaxNode, type SyntaxRules, type Walk } from './syntax';

const testCall = /^(?:it|test)(?:\.(?:only|skip|concurrent))?$/;

/** Unwraps `f` from `(f)`, from `(f as any)`, and from `(0, f)`, which compilers emit. */
function unwrapped(walk: Walk, node: SyntaxNode | undefined): SyntaxNode | undefined {
  const inner = node?.type === 'parenthesized_expression' ? node.children[0] : undefined;
  const [first, second] = inner?.children ?? [];
  if (inner?.type === 'as_expression') return walk.text(second) === 'any' ? first : undefined;
  return inner?.type === 'sequence_expression' && walk.text(first) === '0' ? second : inner;
}

/** Records a use of a name or a member, and returns its expression. */
function use(walk: Walk, node: SyntaxNode | undefined, kind: UseKind, count?: number | null): Expr {
  const { facts } = walk;
  if (node?.type === 'non_null_expression') return use(walk, node.children[0], kind, count);
  const inner = kind === 'call' ? unwrapped(walk, node) : undefined;
  if (inner) return use(walk, inner, kind, count);
  const isImport = node?.type === 'identifier' && facts.source.startsWith('import(', node.startIndex);
  if (isImport) return facts.import(walk.text(node).slice("import('".length, -2), node, true);
  let [target, at] = [unknown, node];
  if (node?.type === 'identifier' || node?.type === 'shorthand_property_identifier')
    target = facts.name(walk.text(node));
  else if (node?.type === 'super' && kind === 'call') target = facts.expr('super', facts.scope);
  else if (node?.type === 'member_expression' || node?.type === 'nested_identifier') {
    const object = field(node, 'object');
    at = field(node, 'property');
    // `f.call(…)` and `f.apply(…)` call `f` if it is a function. Other objects may have such methods too.
    if (
      kind === 'call' &&
      at &&
      /^(?:call|apply)$/.test(walk.text(at)) &&
      /^(?:identifier|member_expression)$/.test(object?.type ?? '')
    ) {
      const called = use(walk, object, kind, null);
      Object.assign(facts.facts.uses.at(-1) ?? {}, { onlyIfFunction: true });
      const method = facts.member(called, walk.text(at));
      facts.use(kind, method, at, count);
      return facts.expr('union', called, method);
    }
    target = facts.member(walk.value(object), walk.text(at));
  } else if (node?.type === 'subscript_expression' && field(node, 'index')?.type === 'string') {
    at = field(node, 'index')?.children[0];
    target = facts.member(walk.value(field(node, 'object')), walk.text(at));
  } else return walk.value(node);
  if (at) facts.use(kind, target, at, count);
  return target;
}

function call(walk: Walk, node: SyntaxNode): Expr {
  const callee = field(node, 'function') ?? field(node, 'constructor');
  // The grammar reads `await f<T>()` as `(await f)<T>()`, and `!f<T>()` likewise.
  if (callee?.type === 'await_expression')
    return walk.facts.expr('await', callOf(walk, node, callee.children[0]));
  return callOf(walk, node, callee?.type === 'unary_expression' ? field(callee, 'argument') : callee);
}

function callOf(walk: Walk, node: SyntaxNode, calleeNode: SyntaxNode | undefined): Expr {
  const { facts } = walk;
  const list = field(node, 'arguments');
  const args = list?.type === 'template_string' ? [list] : (list?.children ?? []);
  const name = calleeNode && calleeNode.endIndex - calleeNode.startIndex < 30 ? walk.text(calleeNode) : '';
  const text = literal(walk, args[0]);
  if (text !== undefined && name === 'import')
    return facts.expr('instance', facts.type('Promise'), facts.import(text, node));
  if (text !== undefined && name === 'require') {
    const module = facts.import(text, node);
    return facts.expr('union', module, facts.member(module, 'default'));
  }
  const body = args.find(isFunction);
  if (text !== undefined && body && testCall.test(name)) {
    use(walk, calleeNode, 'call', args.length);
    for (const arg of args) if (arg !== body) walk.value(arg);
    const aside = facts.newScope();
    facts.within(aside, undefined, () =>
      declareFunction(
        walk,
        body,
        { name: text, kind: 'function', test: true },
        { whole: node, name: args[0] },
      ),
    );
    // A test is often named after the function that it calls, and must not hide it.
    facts.scopeAt(aside).bindings = [];
    return unknown;
  }
  const isCounted = list?.type !== 'template_string' && !args.some(({ type }) => type === 'spread_element');
  const named = use(walk, calleeNode, 'call', isCounted ? args.length : null);
  const typeArguments = field(node, 'type_arguments')?.children.map((argument) => walk.value(argument));
  const callee = typeArguments ? facts.expr('generic', named, ...typeArguments) : named;
  const values = args.map(() => unknown);
  const expectedAt = (position: number) =>
    facts.expr('argument', callee, args.length, ...values.slice(0, position));
  function walkArgument(arg: SyntaxNode, position: number): Expr {
    const takesType =
      isFunction(arg) || /^(?:object|array|(?:ternary|parenthesized|binary)_expression)$/.test(arg.type);
    values[position] = walk.value(arg, takesType ? expectedAt(position) : unknown);
    return values[position];
  }
  if (!recordRoute(walk, node, named, args, { walkArgument, expectedAt })) {
    for (const [position, arg] of args.entries()) walkArgument(arg, position);
    recordMount(walk, calleeNode, named, args, values);
  }
  if (name.endsWith('.setGlobalPrefix')) recordGlobalPrefix(walk, args[0]);
  const result =
    node.type === 'new_expression' && typeArguments
      ? facts.expr('instance', named, ...typeArguments)
      : facts.expr('call', callee, ...values);
  const router = basePathRouter(walk, calleeNode, named, args[0]) ?? routerFrom(walk, name, named);
  return router ? facts.expr('union', result, router) : result;
}

function element(walk: Walk, node: SyntaxNode): undefined {
  const { facts } = walk;
  const name = field(node, 'name');
  const isComponent = name?.type !== 'identifier' || !/^[a-z]/.test(walk.text(name));
  const component = isComponent ? use(walk, name, 'call') : unknown;
  const props =
    component &&
    facts.expr(
      'union',
      facts.member(facts.expr('instance', component), 'props'),
      facts.expr('parameter', component, 0),
    );
  for (const attribute of node.children) {
    const [key, value] = attribute.type === 'jsx_attribute' ? attribute.children : [];
    if (key)
      walk.value(
        value,
        props && isFunction(value?.children[0]) ? facts.member(props, walk.text(key)) : unknown,
      );
    else if (attribute !== name) walk.value(attribute);
  }
}

const reference: SyntaxRules[string] = (walk, node) => use(walk, node, 'reference');

export const calls: SyntaxRules = {
  identifier: reference,
  shorthand_property_identifier: reference,
  member_expression: reference,
  nested_identifier: reference,
  decorator: (walk, node) => use(walk, node.children[0], 'call'),
  call_expression: call,
  new_expression: call,
  jsx_opening_element: element,
  jsx_self_closing_element: element,
  jsx_closing_element: () => undefined,
};
