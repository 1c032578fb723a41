import type { Node } from 'web-tree-sitter';
import { childOfType, children, field, type MaybeNode } from '../walker';

export const modifiersOf = (node: MaybeNode) => childOfType(node, 'modifiers');

export const hasModifier = (node: MaybeNode, word: string) =>
  modifiersOf(node)?.children.some(({ type }) => type === word) ?? false;

export const nameOf = (annotation: Node) => field(annotation, 'name')?.text.replace(/.*\./, '') ?? '';

/** Returns the first annotation of a declaration whose simple name matches. */
export const annotationOf = (node: MaybeNode, name: RegExp) =>
  children(modifiersOf(node)).find((annotation) => name.test(nameOf(annotation)));

/** Returns the values that an annotation gives for a key. */
export function argumentsOf(annotation: MaybeNode, key: RegExp): Node[] {
  return children(field(annotation, 'arguments')).flatMap((argument) => {
    if (!key.test(field(argument, 'key')?.text ?? 'value')) return [];
    const value = field(argument, 'value') ?? argument;
    return value.type === 'element_value_array_initializer' ? children(value) : value;
  });
}

/** Returns the type that a member is declared in. */
export const typeAround = (member: Node) =>
  (member.parent?.type === 'enum_body_declarations' ? member.parent : member).parent?.parent;
