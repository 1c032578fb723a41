import type { Node } from 'web-tree-sitter';
import { type Expr, fileScope, unknown } from '../../facts';
import { children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { parameterValue } from './routes';
import type { GoWalker } from './walker';

export const keysKey = '[keys]';

interface Parameter {
  name: string | undefined;
  value: Expr;
  isRest: boolean;
}

function readParameters(walk: GoWalker, list: MaybeNode): Parameter[] {
  return children(list).flatMap((node) => {
    const isRest = node.type.startsWith('variadic');
    const type = walk.field(node, 'type');
    const names = node.childrenForFieldName('name');
    const value = isRest ? walk.facts.expr('list', type) : type;
    return (names.length > 0 ? names : [undefined]).map((name) => ({
      name: name?.text,
      value: name ? parameterValue(walk, field(node, 'type'), value) : value,
      isRest,
    }));
  });
}

export function readSignature(walk: GoWalker, node: Node) {
  const parameters = readParameters(walk, field(node, 'parameters'));
  const result = field(node, 'result');
  const results = result?.type === 'parameter_list' ? readParameters(walk, result) : [];
  const types = results.length > 0 ? results.map(({ value }) => value) : [walk.value(result)];
  const returns = types.length > 1 ? walk.facts.expr('tuple', ...types) : (types[0] ?? unknown);
  const value = walk.facts.expr(
    'function',
    returns,
    ...parameters.map(({ value, isRest }) => (isRest ? walk.facts.expr('rest', value) : value)),
  );
  return { parameters, results, value };
}

function namedType(walk: GoWalker, node: Node): Expr {
  if (node.text === 'any') return unknown;
  const { target, at } = walk.target(field(node, 'type') ?? node);
  return walk.facts.expr(
    'instance',
    walk.recordUse('reference', target, at),
    ...walk.values(field(node, 'type_arguments')),
  );
}

/** The rules for types. A type evaluates to a value of that type, and a pointer to its target. */
export const typeRules: NodeRules<GoWalker> = {
  ...forTypes('type_identifier qualified_type generic_type', namedType),
  ...forTypes('pointer_type parenthesized_type type_elem type_constraint', (walk: GoWalker, node: Node) =>
    walk.union(walk.values(node)),
  ),
  /** A map is a list of its values, with its keys as a member. */
  map_type(walk, node) {
    const scope = walk.facts.newScope();
    const keys = walk.facts.newScope();
    walk.facts.bind('[]', walk.field(node, 'key'), keys);
    walk.facts.bind(keysKey, walk.facts.expr('record', keys), scope);
    walk.facts.bind('[]', walk.field(node, 'value'), scope);
    return walk.facts.expr('record', scope);
  },
  ...forTypes('slice_type array_type implicit_length_array_type channel_type', (walk: GoWalker, node: Node) =>
    walk.facts.expr('list', walk.values(node).at(-1) ?? unknown),
  ),
  function_type: (walk, node) => readSignature(walk, node).value,
  package_identifier: (walk, node) => walk.facts.expr('name', node.text, fileScope),
};
