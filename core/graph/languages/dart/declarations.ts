import type { Node } from 'web-tree-sitter';
import type { SymbolSpans } from '../../fact-builder';
import { type Expr, unknown } from '../../facts';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { walkChain } from './chains';
import { afterEquals, bindParameters, declare, defineFunction, typeParameters } from './functions';
import { libraryRules } from './libraries';
import { chainsOf, type DartWalker, isType } from './walker';

const isVariableList = ({ type }: Node) =>
  type === 'initialized_identifier_list' || type === 'static_final_declaration_list';

function defineVariables(
  walk: DartWalker,
  list: Node,
  parts: readonly Node[],
  whole: SymbolSpans['whole'],
): void {
  const variables = children(list);
  for (const [position, variable] of variables.entries()) {
    const [name, initial] = [variable.firstNamedChild, afterEquals(variable)];
    const { startIndex } = position === 0 ? whole : variable;
    const { endIndex } = position === variables.length - 1 ? whole : variable;
    const spans = { whole: { startIndex, endIndex }, name, body: initial[0] };
    walk.defineValue(declare(walk, walk.isInType ? 'field' : 'variable', name?.text ?? '', spans), () => {
      walk.chains(parts.filter(({ type }) => type === 'annotation'));
      const declared = walk.typeAmong(parts);
      const value = walk.chain(declared ?? unknown, initial);
      return declared ?? value;
    });
  }
}

function defineMember(walk: DartWalker, nodes: readonly Node[]): void {
  const whole = { startIndex: nodes[0]?.startIndex ?? 0, endIndex: nodes.at(-1)?.endIndex ?? 0 };
  const parts = nodes
    .flatMap((node) =>
      node.type === 'declaration' || node.type === 'method_signature' ? children(node) : node,
    )
    .filter(({ isNamed }) => isNamed);
  const [signature, variables] = [
    parts.find(({ type }) => type.endsWith('_signature')),
    parts.find(isVariableList),
  ];
  if (signature) defineFunction(walk, signature, parts, whole);
  else if (variables) defineVariables(walk, variables, parts, whole);
  else walk.chains(parts);
}

/** Walks the members of a file or a type. The grammar lists each one's annotations, header and body as siblings. */
export function defineMembers(walk: DartWalker, node: MaybeNode): void {
  let pending: Node[] = [];
  const finish = () => {
    if (pending.length > 0) defineMember(walk, pending);
    pending = [];
  };
  for (const part of node?.children ?? []) {
    if (part.isError || part.type in declarationRules || part.type in libraryRules) {
      finish();
      if (part.isError) defineMembers(walk, part);
      else walk.value(part);
    } else if (!part.isExtra && !'{,}'.includes(part.type)) pending.push(part);
    if (part.type === ';' || part.type === 'function_body') finish();
  }
  finish();
}

/** Returns a type's bases in the order of lookup: the last mixin first, then the superclass, then the interfaces. */
function basesOf(walk: DartWalker, header: MaybeNode): Expr[] {
  const parent = childOfType(header, 'superclass', 'mixin_application') ?? header;
  const typesIn = (node: MaybeNode, kind: 'extends' | 'implements') =>
    chainsOf(children(node))
      .filter(isType)
      .map((chain) => walkChain(walk, chain, { kind }));
  const parents = typesIn(parent, 'extends');
  walk.superclass = parents[0] ?? walk.external;
  return [
    ...typesIn(childOfType(parent, 'mixins'), 'extends').reverse(),
    ...parents,
    ...typesIn(childOfType(header, 'interfaces') ?? childOfType(parent, 'interfaces'), 'implements'),
  ];
}

function defineType(walk: DartWalker, node: Node): void {
  const header = childOfType(node, 'mixin_application_class') ?? node;
  const [name, body] = [childOfType(header, 'identifier'), childOfType(node, 'class_body', 'enum_body')];
  const isEnum = node.type === 'enum_declaration';
  const isInterface = node.children.some(({ type }) => type === 'interface');
  const id = declare(walk, isEnum ? 'enum' : isInterface ? 'interface' : 'class', name?.text ?? '', {
    whole: node,
    name,
    body,
  });
  const walkHeader = () => {
    walk.chains(children(node).filter(({ type }) => type === 'annotation'));
    const generic = typeParameters(walk, header);
    return { typeParameters: generic, bases: [...basesOf(walk, header), ...(isEnum ? [walk.external] : [])] };
  };
  walk.defineType(id, walkHeader, () => {
    const wrapped = field(node, 'representation');
    if (wrapped)
      walk.facts.bind(field(wrapped, 'name')?.text ?? '', walk.typeAmong(children(wrapped)) ?? unknown);
    if (isEnum) walk.facts.bind('values', walk.builtIn('List', walk.self));
    defineMembers(walk, body);
  });
}

export const declarationRules: NodeRules<DartWalker> = {
  ...forTypes('class_definition mixin_declaration enum_declaration extension_type_declaration', defineType),
  extension_declaration(walk, node) {
    const { facts } = walk;
    const [name, outer] = [field(node, 'name'), facts.scope];
    walk.scoped(() => {
      typeParameters(walk, node);
      const type = walk.typeAmong(children(node)) ?? unknown;
      const scope = facts.newScope({ extension: { type } });
      if (name)
        facts.bind(name.text, walk.union([facts.expr('record', scope), facts.expr('function', type)]), outer);
      facts.within(scope, undefined, () => defineMembers(walk, field(node, 'body')));
    });
  },
  enum_constant(walk, node) {
    const [self, name] = [walk.self, field(node, 'name')];
    const list = node.descendantsOfType('arguments')[0];
    walk.defineValue(declare(walk, 'field', name?.text ?? '', { whole: node, name, body: list }), () => {
      walk.values(list);
      return self;
    });
  },
  type_alias(walk, node) {
    const [aliased, list] = [afterEquals(node), childOfType(node, 'formal_parameter_list')];
    const names = children(node).filter(({ type }) => type === 'type_identifier');
    const name = list ? names.at(-1) : names[0];
    const id = declare(walk, 'type', name?.text ?? '', { whole: node, name, body: list ?? aliased[0] });
    walk.defineValue(id, () => {
      walk.facts.symbolAt(id).typeParameters = typeParameters(walk, node);
      if (!list) return walk.typeAmong(aliased) ?? unknown;
      return walk.facts.expr('function', unknown, ...bindParameters(walk, list).map(({ value }) => value));
    });
  },
  lambda_expression: (walk, node) => defineMember(walk, children(node)),
};
