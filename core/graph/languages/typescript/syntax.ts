import type { Node } from 'web-tree-sitter';
import type { FactBuilder } from '../../fact-builder';
import type { Expr, ScopeId } from '../../facts';

/** A plain copy of a node. Each question put to a real one crosses into WebAssembly, which is slow. */
export interface Syntax {
  type: string;
  field: string | null;
  startIndex: number;
  endIndex: number;
  children: Syntax[];
}

/** What every rule is given. */
export interface Walk {
  readonly facts: FactBuilder;
  readonly exports: ScopeId;
  /** What `this` is here, where that is not the class around it. */
  self?: Expr | undefined;
  /** Records what the node declares and uses. `expected` is the type that its place calls for. */
  value(node: Syntax | undefined, expected?: Expr): Expr;
  text(node: Syntax | undefined): string;
}

export type Rules = Record<string, (walk: Walk, node: Syntax, expected: Expr) => Expr | undefined>;

export function copyTree(root: Node): Syntax {
  const cursor = root.walk();
  const { language } = root.tree;
  const kept: (string | null)[] = [];
  const copy = (type: string): Syntax => {
    const { currentFieldName: field, startIndex, endIndex } = cursor;
    const children: Syntax[] = [];
    if (!type.endsWith('identifier') || type.startsWith('nested')) {
      if (cursor.gotoFirstChild()) {
        do {
          const id = cursor.nodeTypeId;
          if (kept[id] === undefined) {
            const name = language.types[id] ?? 'ERROR';
            kept[id] = (cursor.nodeIsNamed ? name !== 'comment' : /^(?:static|default|type)$/.test(name))
              ? name
              : null;
          }
          const childType = kept[id];
          if (childType) children.push(copy(childType));
        } while (cursor.gotoNextSibling());
        cursor.gotoParent();
      }
    }
    return { type, field, startIndex, endIndex, children };
  };
  try {
    return copy(root.type);
  } finally {
    cursor.delete();
  }
}

export const field = (node: Syntax | undefined, name: string) =>
  node?.children.find((child) => child.field === name);
export const child = (node: Syntax | undefined, type: string) =>
  node?.children.find((found) => found.type === type);

export const isFunction = (node: Syntax | undefined): boolean =>
  node?.type === 'arrow_function' ||
  node?.type === 'function_expression' ||
  node?.type === 'generator_function';

/** The text of a string that has no substitution. */
export function literal(walk: Walk, node: Syntax | undefined): string | undefined {
  const isPlain =
    node?.type === 'string' || (node?.type === 'template_string' && !child(node, 'template_substitution'));
  return isPlain ? walk.text(node).slice(1, -1) : undefined;
}

export function withSelf<Result>(walk: Walk, self: Expr | undefined, work: () => Result): Result {
  const outer = walk.self;
  walk.self = self;
  const result = work();
  walk.self = outer;
  return result;
}

export const nameOf = (walk: Walk, node: Syntax | undefined) => literal(walk, node) ?? walk.text(node);

/** The value under a key of an object literal. */
export function property(walk: Walk, object: Syntax | undefined, name: string): Syntax | undefined {
  const part = object?.children.find(
    (found) => nameOf(walk, field(found, 'key') ?? field(found, 'name') ?? found) === name,
  );
  return field(part, 'value') ?? part;
}
