/* What a formatter may change without changing the program. Anything not listed here counts as an edit. */
import { isComment, namedChildren, type OutlineNode } from '../syntax/outline';
import type { SourceText } from '../syntax/source-text';

const optionalSemicolons = new Set(['typescript', 'python', 'go', 'ruby', 'kotlin', 'swift']);
/** A comma after the only item of these makes a tuple. */
const tupleMakers = /^(?:subscript|token_tree|pattern_list|tuple_pattern|tuple_type)$/;
/** Python writes these with or without parentheses. */
const optionalParentheses = /^(?:tuple|tuple_pattern|import_from_statement|with_clause)$/;
const sameMeaning: Readonly<Record<string, string>> = {
  expression_list: 'tuple',
  pattern_list: 'tuple_pattern',
};

export function canonicalType({ type }: OutlineNode, language: string): string {
  return (language === 'python' && sameMeaning[type]) || type;
}

/** In a loop's head, or as a whole statement under a condition, a semicolon stands for a part that is left out. */
function holdsPlace({ type, parent }: OutlineNode): boolean {
  return type === 'empty_statement'
    ? !/block|program|list/.test(parent?.type ?? '')
    : /^for_(?:statement|clause)$/.test(type);
}

/** Whether a sign only repeats what the tree's structure says, as a trailing comma does. */
export function isOptionalSign(node: OutlineNode, index: number, language: string): boolean {
  const { type, parent } = node;
  if (type === 'line_continuation') return true;
  if (node.isNamed || !parent) return false;
  if (type === '(' || type === ')') return language === 'python' && optionalParentheses.test(parent.type);
  if (type === '|') return index === 0 && /^(?:union_type|or_pattern)$/.test(parent.type);
  if (type === ';') return optionalSemicolons.has(language) && !holdsPlace(parent);
  if (type !== ',') return false;
  if (/^(?:object_type|interface_body)$/.test(parent.type)) return true;
  const siblings = parent.children;
  let next = index + 1;
  while (siblings[next] && isComment(siblings[next] as OutlineNode)) next++;
  const isLast = !siblings[next] || /^[)\]}>]$/.test(siblings[next]?.type ?? '');
  const leavesHole = /^[,[]$/.test(siblings[index - 1]?.type ?? '');
  const isOnly = tupleMakers.test(parent.type) && siblings.findIndex((other) => other.type === ',') === index;
  return isLast && !leavesHole && !isOnly;
}

function onlyChildOf(node: OutlineNode | undefined): OutlineNode | undefined {
  const [only, second] = namedChildren(node);
  return second ? undefined : only;
}

/** Whether a node only wraps another, as parentheses do. The tree still records how its content binds. */
export function isWrapper(node: OutlineNode, source: SourceText, language: string): boolean {
  const { type, parent } = node;
  const outer = parent?.type ?? '';
  const inner = onlyChildOf(node);
  if (!inner) return false;
  if (type === 'parenthesized_expression') {
    // Parentheses end an optional chain, and in a macro they are part of the text that is expanded.
    const endsChain =
      /^(?:member|call|subscript)_expression$/.test(outer) && source.slice(node).includes('?.');
    return !endsChain && !outer.startsWith('preproc');
  }
  if (type === 'parenthesized_type' || type === 'union_type') return language === 'typescript';
  if (type === 'required_parameter') return inner.type === 'identifier' && node.children.length === 1;
  if (type === 'formal_parameters')
    return outer === 'arrow_function' && inner.type === 'required_parameter' && inner.children.length === 1;
  if (type === 'block' && language === 'rust')
    return (
      /^(?:closure_expression|match_arm)$/.test(outer) && !/_(?:statement|declaration|item)$/.test(inner.type)
    );
  return false;
}

/**
 * Whether a sign begins a line where that can begin a new statement, as `- 1` does in Kotlin. These languages'
 * grammars do not always show it.
 */
export function dependsOnLineStart(
  { type, start }: OutlineNode,
  source: SourceText,
  language: string,
): boolean {
  if (
    !/^(?:kotlin|swift|ruby)$/.test(language) ||
    !/^(?:[-+*/%&([{<>]|\+\+|--|::|[=!<>]==?|\.\.<?)$/.test(type)
  )
    return false;
  return /\n[ \t]*$/.test(source.text.slice(Math.max(0, start - 200), start));
}
