import type { Node } from 'web-tree-sitter';
import type { SymbolId } from '../../facts';
import { joinRoute, type TypedWalker } from '../typed-walker';
import { childOfType, children, field, type MaybeNode } from '../walker';

function argumentsOf(annotation: Node, key: RegExp): Node[] {
  return children(field(annotation, 'arguments')).flatMap((argument) => {
    if (!key.test(field(argument, 'key')?.text ?? 'value')) return [];
    const value = field(argument, 'value') ?? argument;
    return value.type === 'element_value_array_initializer' ? children(value) : value;
  });
}

function mappingsOf(declaration: MaybeNode) {
  return children(childOfType(declaration, 'modifiers')).flatMap((annotation) => {
    const verb = /\b(Get|Post|Put|Patch|Delete|Request)Mapping$/.exec(
      field(annotation, 'name')?.text ?? '',
    )?.[1];
    if (!verb) return [];
    const paths = argumentsOf(annotation, /^(value|path)$/).map(({ type, text }) =>
      type === 'string_literal' ? text.slice(1, -1) : `<${text}>`,
    );
    const listed = argumentsOf(annotation, /^method$/).map(({ text }) => text.replace(/.*\./, ''));
    const methods = listed.length > 0 ? listed : [verb === 'Request' ? 'ANY' : verb.toUpperCase()];
    return { annotation, methods, paths: paths.length > 0 ? paths : [''] };
  });
}

export function addSpringRoutes({ facts }: TypedWalker, node: Node, id: SymbolId): void {
  for (const { annotation, methods, paths } of mappingsOf(node)) {
    const prefixes = mappingsOf(node.parent?.parent)[0]?.paths ?? [''];
    const handler = facts.expr('symbol', id);
    for (const path of prefixes.flatMap((prefix) => paths.map((rest) => joinRoute(prefix, rest))))
      for (const method of methods) facts.route({ framework: 'Spring', method, path, handler }, annotation);
  }
}
