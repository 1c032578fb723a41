import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { plainName, type QualifiedName, type TypedWalker } from '../typed-walker';
import { childOfType, children, field, type MaybeNode } from '../walker';

/** Reads `Name` or `Name<T>`. `find` gives the expression for the identifier. */
export function simpleName(walk: TypedWalker, node: MaybeNode, find: (name: string) => Expr): QualifiedName {
  if (node?.type !== 'generic_name') return plainName(node ? find(node.text) : unknown, node);
  const typeArguments = children(node.lastNamedChild).map((argument) => typeOf(walk, argument));
  return { ...simpleName(walk, node.firstNamedChild, find), typeArguments };
}

export function typeName(walk: TypedWalker, node: MaybeNode): QualifiedName {
  const { facts } = walk;
  // A project's own `List` or `Task` is common, and does not hide the library's generic one.
  if (/^(List|Task)</.test(node?.text ?? '') && node?.type === 'generic_name')
    return simpleName(walk, node, (name) => facts.member(facts.expr('namespace', 'System.*'), name));
  if (!node?.type.endsWith('qualified_name')) return simpleName(walk, node, (name) => facts.type(name));
  const qualifier = field(node, 'qualifier');
  const of = qualifier ? typeName(walk, qualifier).target : facts.expr('namespace', '');
  return simpleName(walk, field(node, 'name'), (name) => facts.member(of, name));
}

export function typeOf(walk: TypedWalker, node: MaybeNode): Expr {
  const { facts } = walk;
  if (!node || node.type === 'implicit_type' || node.text === 'dynamic') return unknown;
  if (node.type === 'predefined_type') return walk.external;
  if (node.type === 'tuple_type')
    return facts.expr('tuple', ...children(node).map((item) => typeOf(walk, item)));
  const inner = field(node, 'type');
  if (inner)
    return node.type === 'array_type' ? facts.expr('list', typeOf(walk, inner)) : typeOf(walk, inner);
  const named = typeName(walk, node);
  const { typeArguments } = named;
  const instance = walk.instance('reference', named);
  const delegate = typeArguments.length > 0 && /^(Func|Action|Predicate)$/.exec(named.at?.text ?? '')?.[0];
  if (!delegate) return instance;
  return facts.expr(
    'function',
    (delegate === 'Func' && typeArguments.at(-1)) || walk.external,
    ...typeArguments,
  );
}

export function typeParameters(walk: TypedWalker, node: Node): Expr[] {
  const clauses = children(node).filter(({ type }) => type === 'type_parameter_constraints_clause');
  return children(childOfType(node, 'type_parameter_list')).map((parameter) => {
    const name = field(parameter, 'name')?.text ?? '';
    const constraints = children(clauses.find((clause) => clause.firstNamedChild?.text === name));
    const bounds = constraints.flatMap((constraint) => field(constraint, 'type') ?? []);
    return walk.facts.typeParameter(name, walk.union(bounds.map((bound) => typeOf(walk, bound))));
  });
}
