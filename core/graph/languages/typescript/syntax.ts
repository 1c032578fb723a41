import type { Node } from 'web-tree-sitter';
import type { FactBuilder } from '../../fact-builder';
import type { Expr, ScopeId } from '../../facts';

/** A plain copy of a tree-sitter node. Every access to a real node calls into WebAssembly, which is slow. */
export interface SyntaxNode {
  type: string;
  field: string | null;
  startIndex: number;
  endIndex: number;
  children: SyntaxNode[];
}

/** The state and helpers that every rule receives. */
export interface Walk {
  readonly facts: FactBuilder;
  readonly exports: ScopeId;
  /** The value of `this`, if it is not the enclosing class. */
  self?: Expr | undefined;
  /** The scope of the enclosing conditional type, in which `infer` binds. */
  inferScope?: ScopeId | undefined;
  /** The decorators that stand before `export`, which belong to the class after it. */
  exportDecorators?: SyntaxNode[];
  /** The enclosing class has decorators, so a framework may inject its constructor's arguments. */
  isInjectable?: boolean | undefined;
  /** Records what a node declares and uses, and returns its value. `expected` is its contextual type. */
  value(node: SyntaxNode | undefined, expected?: Expr): Expr;
  text(node: SyntaxNode | undefined): string;
}

export type SyntaxRules = Record<string, (walk: Walk, node: SyntaxNode, expected: Expr) => Expr | undefined>;

export function copyTree(root: Node): SyntaxNode {
  const cursor = root.walk();
  const { language } = root.tree;
  const kept: (string | null)[] = [];
  const copy = (type: string): SyntaxNode => {
    const { currentFieldName: field, startIndex, endIndex } = cursor;
    const children: SyntaxNode[] = [];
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

export const field = (node: SyntaxNode | undefined, name: string) =>
  node?.children.find((child) => child.field === name);
export const child = (node: SyntaxNode | undefined, type: string) =>
  node?.children.find((found) => found.type === type);

export const isFunction = (node: SyntaxNode | undefined): boolean =>
  node?.type === 'arrow_function' ||
  node?.type === 'function_expression' ||
  node?.type === 'generator_function';

/** Returns the text of a string literal that has no substitutions. */
export function literal(walk: Walk, node: SyntaxNode | undefined): string | undefined {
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

export const nameOf = (walk: Walk, node: SyntaxNode | undefined) => literal(walk, node) ?? walk.text(node);

/** Returns the value of a property in an object literal. */
export function property(walk: Walk, object: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
  const part = object?.children.find(
    (found) => nameOf(walk, field(found, 'key') ?? field(found, 'name') ?? found) === name,
  );
  return field(part, 'value') ?? part;
}
