import { type Expr, unknown } from '../../facts';
import { children, field, type MaybeNode } from '../walker';
import { lastName, type PythonWalker, textOf } from './walker';

const transparent = /^(Annotated|ClassVar|Final|Required|NotRequired|ReadOnly|Mapped|InitVar|Unpack)$/;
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
  if (name === 'Callable') {
    const parameters = facts.facts.expressions[first];
    return facts.expr(
      'function',
      second,
      ...(parameters?.[0] === 'tuple' ? (parameters.slice(1) as Expr[]) : []),
    );
  }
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
 * Reads a quoted annotation, which the grammar leaves as text. It handles names, unions of names and
 * subscripts.
 */
function quoted(walk: PythonWalker, text: string, start: number): Expr {
  const [, head = text, inner] = /^([\w.]+)\[(.*)\]$/.exec(text) ?? [];
  const options = [...head.matchAll(/[\w.]+/g)].filter(([name]) => name !== 'None');
  if (!/^[\w.| ]+$/.test(head) || /\bLiteral$/.test(head)) return unknown;
  const typeArguments = inner === undefined ? [] : quotedList(walk, inner, start + head.length + 1);
  return walk.union(
    options.map(({ 0: dotted, index }) => {
      const [first = '', ...rest] = dotted.split('.');
      const name = rest.at(-1) ?? first;
      const parameter = walk.typeParameter(dotted);
      if (parameter) return parameter;
      const type = rest.reduce((of, member) => walk.facts.member(of, member), walk.name(first));
      const endIndex = start + index + dotted.length;
      walk.facts.use('reference', type, { startIndex: endIndex - name.length, endIndex });
      return named(walk, name, type, typeArguments);
    }),
  );
}

/** Reads the type arguments of a quoted annotation, which are separated by the commas outside brackets. */
function quotedList(walk: PythonWalker, text: string, start: number): Expr[] {
  const parts = text.matchAll(/(?! )(?:[^,[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])+/g);
  return parts
    .filter(([part]) => !/^(None|\.\.\.)$/.test(part))
    .map((part) => quoted(walk, part[0], start + part.index))
    .toArray();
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
      return walk.typeParameter(node.text) ?? named(walk, lastName(node), walk.value(node));
    case 'list':
      return walk.facts.expr('tuple', ...children(node).map((item) => annotated(walk, item)));
    case 'generic_type':
    case 'subscript': {
      const [head, ...rest] = children(node);
      const name = lastName(head);
      const all = field(node, 'value') ? rest : children(rest[0]);
      const given = name === 'Callable' ? all : informative(all);
      if (name === 'Literal') return walk.literal(node);
      if (/^[tT]ype$/.test(name))
        return (
          walk.typeParameter(given[0]?.text ?? '') ??
          walk.value(given[0]?.type === 'type' ? given[0].firstNamedChild : given[0])
        );
      const typeArguments = given.map((argument) => annotated(walk, argument));
      return named(walk, name, walk.value(head), typeArguments);
    }
    default:
      return node?.type === 'none' ? walk.external : walk.value(node);
  }
}
