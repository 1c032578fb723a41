import type { Node } from 'web-tree-sitter';
import type { Expr } from '../../facts';
import { ignore, literal } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import type { CppWalker, Declarator } from './walker';

export function typeOf(walk: CppWalker, node: MaybeNode): Expr {
  return node?.type === 'qualified_identifier'
    ? walk.instance('reference', walk.named(node))
    : walk.value(node);
}

/** Applies a declarator to a type. A pointer or a reference has the members of its target. */
export function declaredValue({ facts }: CppWalker, type: Expr, { isArray, signature }: Declarator): Expr {
  if (signature) return facts.expr('function', type);
  return isArray ? facts.expr('list', type) : type;
}

/** Returns a type's name. For `typedef struct { … } Name`, that is the typedef's name. */
function nameOf(specifier: Node): MaybeNode {
  const alias =
    specifier.parent?.type === 'type_definition' ? field(specifier.parent, 'declarator') : undefined;
  return field(specifier, 'name') ?? (alias?.type === 'type_identifier' ? alias : undefined);
}

function defineType(walk: CppWalker, whole: Node): Expr {
  const { facts } = walk;
  const [written, body] = [nameOf(whole), field(whole, 'body')];
  if (!body) return walk.instance('reference', walk.named(written));
  const isEnum = whole.type === 'enum_specifier';
  if (!written) {
    // The members of a type with no name and no declarator belong to the enclosing scope.
    const scope = isEnum || !field(whole.parent, 'declarator') ? facts.scope : facts.newScope();
    facts.within(scope, undefined, () => walk.values(body));
    return isEnum ? walk.external : facts.expr('record', scope);
  }
  const { name, scope } = walk.declarationTarget(written);
  const fileOnly = walk.inUnnamedNamespace;
  const id = walk.declare(
    { name: name?.text ?? '', kind: isEnum ? 'enum' : 'class', exported: !fileOnly, fileOnly },
    { whole, name, body },
    scope,
  );
  const header = () => ({
    typeParameters: walk.typeParameters(),
    bases: children(childOfType(whole, 'base_class_clause'))
      .filter(({ type }) => type !== 'access_specifier')
      .map((base) => walk.instance('extends', walk.named(base))),
  });
  const isPlainEnum = isEnum && !/^(class|struct)$/.test(whole.child(1)?.type ?? '');
  const { inFunction } = walk;
  walk.inFunction = false;
  if (isPlainEnum) facts.within(facts.scope, id, () => walk.values(body));
  const value = isPlainEnum
    ? facts.expr('instance', facts.expr('symbol', id))
    : facts.within(scope, undefined, () => walk.defineType(id, header, () => walk.values(body)));
  walk.inFunction = inFunction;
  return value;
}

export const typeRules: NodeRules<CppWalker> = {
  ...forTypes('class_specifier struct_specifier union_specifier enum_specifier', defineType),
  ...forTypes('type_identifier template_type', (walk: CppWalker, node: Node) =>
    walk.instance('reference', walk.named(node)),
  ),
  ...forTypes('primitive_type sized_type_specifier', literal),
  ...forTypes(
    'placeholder_type_specifier friend_declaration attribute_specifier attribute_declaration',
    ignore,
  ),
  type_descriptor: (walk, node) => typeOf(walk, field(node, 'type')),
  enumerator(walk, whole) {
    const name = field(whole, 'name');
    const id = walk.declare({ name: name?.text ?? '', kind: 'field', exported: true }, { whole, name });
    walk.defineValue(id, () => walk.field(whole, 'value'));
  },
};
