import { fileTypeOf } from '../parse/file-type';
import { readSyntaxTree } from '../parse/syntax-tree';
import type { SourceText } from './source-text';

/** A plain copy of a syntax node, with its punctuation and comments. Offsets are into the file's text. */
export interface OutlineNode {
  type: string;
  /** It is a rule of the grammar, and not a keyword or a sign. */
  isNamed: boolean;
  field: string | null;
  start: number;
  end: number;
  parent: OutlineNode | undefined;
  children: OutlineNode[];
  /** Its children were not copied, because the caller has no use for them. */
  isPruned: boolean;
}

interface Outline {
  root: OutlineNode;
  /** The offset of each place that does not parse. */
  errors: number[];
}

/**
 * Parses a file and copies its syntax tree, going into only the nodes that `isWanted`. Copying costs more than
 * parsing. Returns `undefined` if the file is not source code, or cannot be parsed within the limits.
 */
export async function readOutline(
  { path, text }: SourceText,
  isWanted: (start: number, end: number) => boolean,
): Promise<Outline | undefined> {
  const fileType = fileTypeOf(path);
  if (!fileType) return undefined;
  return readSyntaxTree(fileType, text, (top) => {
    const cursor = top.walk();
    const copy = (parent: OutlineNode | undefined): OutlineNode => {
      const { nodeType: type, nodeIsNamed: isNamed, currentFieldName: field } = cursor;
      const { startIndex: start, endIndex: end } = cursor;
      const isPruned = isNamed && parent !== undefined && !isWanted(start, end);
      const node: OutlineNode = { type, isNamed, field, start, end, parent, children: [], isPruned };
      if (!isNamed || isPruned || !cursor.gotoFirstChild()) return node;
      do node.children.push(copy(node));
      while (cursor.gotoNextSibling());
      cursor.gotoParent();
      return node;
    };
    const errorsIn = (node: typeof top): number[] => {
      const inner = node.hasError ? node.children.flatMap(errorsIn) : [];
      const isFault = node.isError || node.isMissing || node.hasError;
      return inner.length === 0 && isFault ? [node.startIndex] : inner;
    };
    try {
      // The root is widened, since a file may have text that its grammar never sees, such as a template.
      return { root: Object.assign(copy(undefined), { start: 0, end: text.length }), errors: errorsIn(top) };
    } finally {
      cursor.delete();
    }
  });
}

/** Returns the innermost node that holds this offset. */
export function nodeAt(root: OutlineNode, offset: number): OutlineNode {
  const inner = root.children.find(({ start, end }) => start <= offset && offset < end);
  return inner ? nodeAt(inner, offset) : root;
}

export function isComment({ type }: OutlineNode): boolean {
  return type.endsWith('comment');
}

export function namedChildren(node: OutlineNode | undefined): OutlineNode[] {
  return node?.children.filter((child) => child.isNamed && !isComment(child)) ?? [];
}

export function childInField(node: OutlineNode | undefined, ...fields: string[]): OutlineNode | undefined {
  return node?.children.find(({ field }) => field !== null && fields.includes(field));
}
