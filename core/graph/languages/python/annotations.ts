import { type Expr, unknown } from '../../facts';
import { children, field, type MaybeNode } from '../walker';
import { lastName, type PythonWalker, textOf } from './walker';

const transparent = /^(Annotated|ClassVar|Final|Required|NotRequired|ReadOnly|Mapped|InitVar)$/;
const sequences =
  /^([lL]ist|[sS]et|[fF]rozen[sS]et|[dD]eque|(Mutable)?Sequence|Collection|(Async)?(Iterable|Iterator|Generator))$/;
const mappings = /^([dD]ict|[dD]efault[dD]ict|OrderedDict|(Mutable)?Mapping)$/;

/** Returns an anonymous type whose methods return these results. */
export function withMethods(walk: PythonWalker, results: Record<string, Expr>, element?: Expr): Expr {
  const { facts } = walk;
  const scope = facts.newScope();
  for (const [name, result] of Object.entries(results))
    facts.bind(name, facts.expr('function', result), scope);
  if (element !== undefined) facts.bind('[]', element, scope);
  return facts.expr('record', scope);
}

function mappingOf(walk: PythonWalker, key: Expr, value: Expr): Expr {
  const list = (element: Expr) => walk.facts.expr('list', element);
  const items = list(walk.facts.expr('tuple', key, value));
  const methods = { get: value, pop: value, setdefault: value, keys: list(key), values: list(value), items };
  return walk.union([withMethods(walk, methods, value), walk.external]);
}

function named(walk: PythonWalker, name: string, type: Expr, typeArguments: Expr[] = []): Expr {
  const { facts, frame } = walk;
  const [first = unknown, second = unknown] = typeArguments;
  if (name === 'Any' || name === 'object') return unknown;
  if (name === 'Self') return facts.expr('this', frame.receiver?.scope ?? facts.scope);
  if (name === 'Optional' || name === 'Union') return walk.union(typeArguments);
  if (name === 'Callable') return facts.expr('function', second);
  if (transparent.test(name)) return first;
  if (sequences.test(name)) return facts.expr('list', first);
  if (mappings.test(name)) return mappingOf(walk, first, second);
  if (name === 'ContextVar' || name === 'Queue')
    return walk.union([withMethods(walk, { get: first }), walk.external]);
  if (/^[tT]uple$/.test(name))
    return typeArguments.length > 1 ? facts.expr('tuple', ...typeArguments) : facts.expr('list', first);
  if (/^(Awaitable|Coroutine)$/.test(name)) return typeArguments.at(-1) ?? unknown;
  return facts.expr('instance', type, ...typeArguments);
}

/**
 * Reads a quoted annotation, which the grammar leaves as text. It handles names, unions of names and one
 * subscript.
 */
function quoted(walk: PythonWalker, text: string, start: number): Expr {
  const [, head = text, inner] = /^([\w.]+)\[(.*)\]$/.exec(text) ?? [];
  const options = [...head.matchAll(/[\w.]+/g)].filter(([name]) => name !== 'None');
  if (!/^[\w.| ]+$/.test(head) || head === 'Literal') return unknown;
  const typeArguments = inner === undefined ? [] : [quoted(walk, inner, start + head.length + 1)];
  return walk.union(
    options.map(({ 0: dotted, index }) => {
      const [first = '', ...rest] = dotted.split('.');
      const name = rest.at(-1) ?? first;
      const type = rest.reduce((of, member) => walk.facts.member(of, member), walk.name(first));
      const endIndex = start + index + dotted.length;
      walk.facts.use('reference', type, { startIndex: endIndex - name.length, endIndex });
      return named(walk, name, type, typeArguments);
    }),
  );
}

const informative = (nodes: MaybeNode[]) => nodes.filter((node) => !/^(None|\.\.\.)$/.test(node?.text ?? ''));

/** Returns the expression for a value of the annotated type. */
export function annotated(walk: PythonWalker, node: MaybeNode): Expr {
  switch (node?.type) {
    case 'type':
    case 'parenthesized_expression':
      return annotated(walk, node.firstNamedChild);
    case 'string':
      return quoted(walk, textOf(node) ?? '', node.firstChild?.endIndex ?? node.startIndex);
    case 'binary_operator':
    case 'union_type':
      return walk.union(informative(children(node)).map((option) => annotated(walk, option)));
    case 'identifier':
    case 'attribute':
      return named(walk, lastName(node), walk.value(node));
    case 'generic_type':
    case 'subscript': {
      const [head, ...rest] = children(node);
      const given = informative(field(node, 'value') ? rest : children(rest[0]));
      const name = lastName(head);
      if (name === 'Literal') return walk.literal(node);
      if (/^[tT]ype$/.test(name))
        return walk.value(given[0]?.type === 'type' ? given[0].firstNamedChild : given[0]);
      const typeArguments = given.map((argument) => annotated(walk, argument));
      return named(walk, name, walk.value(head), typeArguments);
    }
    default:
      return node?.type === 'none' ? walk.external : walk.value(node);
  }
}
