import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { children, forTypes, type MaybeNode, type NodeRules } from '../walker';
import type { PhpWalker } from './walker';

const vague = /^(mixed|object|callable|iterable|array)$/;

function typeNamed(walk: PhpWalker, text: string): Expr {
  const element =
    /^(.+)\[\]$/.exec(text)?.[1] ?? /^(?:array|list|iterable)<(?:\w+, ?)?([\w\\]+)>$/.exec(text)?.[1];
  if (element) return walk.facts.expr('list', typeNamed(walk, element));
  if (text === 'static' || text === '$this') return walk.self;
  const name = text.replace(/<.*/, '');
  if (vague.test(name)) return unknown;
  return /^(self$|[A-Z\\])/.test(name) ? walk.facts.expr('instance', walk.classNamed(name)) : walk.external;
}

/** Returns the type that a declaration's doc comment gives for a tag, and for a variable if one is named. */
function documented(walk: PhpWalker, declaration: Node, tag: string, variable?: string): Expr | undefined {
  const comment = declaration.previousNamedSibling;
  if (comment?.type !== 'comment') return undefined;
  const tags = [...comment.text.matchAll(/@(\w+) +((?:<[^>\n]*>|\S)+)(?: +(\$\w+))?/g)];
  const text = tags.find((match) => match[1] === tag && (!variable || match[3] === variable))?.[2];
  const options = text
    ?.replace(/^\?/, '')
    .split('|')
    .filter((option) => option !== 'null');
  return options && walk.union(options.map((option) => typeNamed(walk, option)));
}

/** Returns the declared type, or the doc comment's type if the declared one is missing or vague. */
export function typeOf(
  walk: PhpWalker,
  type: MaybeNode,
  declaration: Node,
  tag: string,
  variable?: string,
): Expr | undefined {
  const declared = type ? walk.value(type) : undefined;
  return declared === undefined || declared === unknown
    ? (documented(walk, declaration, tag, variable) ?? declared)
    : declared;
}

export const typeRules: NodeRules<PhpWalker> = {
  named_type(walk, node) {
    walk.useClass('reference', node.firstNamedChild);
    return node.text === 'static' ? walk.self : walk.facts.expr('instance', walk.classNamed(node.text));
  },
  primitive_type: (walk, node) => typeNamed(walk, node.text),
  ...forTypes('optional_type union_type intersection_type type_list', (walk: PhpWalker, node: Node) =>
    walk.union(children(node).flatMap((option) => (option.text === 'null' ? [] : walk.value(option)))),
  ),
};
