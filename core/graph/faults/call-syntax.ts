import type { UseSite } from '../graph';
import { childInField, namedChildren, nodeAt, type OutlineNode, readOutline } from '../syntax/outline';
import { countWhile, type SourceText } from '../syntax/source-text';

interface Argument {
  keyword: string | undefined;
  /** What kind of value it is, if it is written as a literal. */
  literal: 'text' | 'number' | 'boolean' | undefined;
  isCall: boolean;
}

/** How a call is written. */
export interface CallSyntax {
  arguments: Argument[];
  /** It unpacks a list or a mapping, so its arguments are not known. */
  hasSpread: boolean;
  /** `passed` means returned or given as an argument, where a promise may be what is wanted. */
  result: 'ignored' | 'awaited' | 'deferred' | 'passed' | 'used';
  /** In Go, how many variables receive its results. */
  receivers: number | undefined;
}

const callNode =
  /^(?:call|new_expression)$|call_expression$|_invocation$|(?:invocation|creation)_expression$/;
const argumentList = /^(?:argument_list|arguments|value_arguments)$/;

function literalKindOf({ type }: OutlineNode): Argument['literal'] {
  if (/^(?:template_|concatenated_|interpreted_|raw_)?string(?:_literal)?$/.test(type)) return 'text';
  if (/^(?:true|false|boolean_literal)$/.test(type)) return 'boolean';
  return /^(?:number|integer|float)$|^(?:decimal_)?(?:int|integer|float|floating_point|real|number)_literal$/.test(
    type,
  )
    ? 'number'
    : undefined;
}

function describeArgument(node: OutlineNode, source: SourceText): Argument {
  const name = node.type === 'keyword_argument' ? childInField(node, 'name') : undefined;
  const value = /^(?:keyword_|value_)?argument$/.test(node.type)
    ? (namedChildren(node).at(-1) ?? node)
    : node;
  return {
    keyword: name && source.slice(name),
    literal: literalKindOf(value),
    isCall: callNode.test(value.type),
  };
}

function describeResult(call: OutlineNode, source: SourceText): CallSyntax['result'] {
  const { parent } = call;
  const type = parent?.type ?? '';
  if (parent && type === 'parenthesized_expression' && !parent.field?.includes('condition'))
    return describeResult(parent, source);
  if (type.startsWith('await')) return 'awaited';
  if (
    /^(?:expression_statement|block|module|source_file|statements|go_statement|defer_statement)$/.test(type)
  )
    return type === 'block' && source.path.endsWith('.rs') ? 'used' : 'ignored';
  const member =
    /member|field|attribute/.test(type) && parent ? source.slice({ start: call.end, end: parent.end }) : '';
  const isDeferred =
    /^\s*\??\.(?:then|catch|finally)$/.test(member) ||
    (type === 'unary_expression' && parent?.children[0]?.type === 'void');
  if (isDeferred || /^(?:arrow_function|lambda|array|list)$/.test(type)) return 'deferred';
  return /^(?:return|yield)/.test(type) || argumentList.test(type) ? 'passed' : 'used';
}

function describeCall(name: OutlineNode, source: SourceText): CallSyntax | undefined {
  let call: OutlineNode | undefined = name.parent;
  const listOf = (node: OutlineNode) =>
    node.children.find(({ type, start }) => argumentList.test(type) && start >= name.end);
  for (let steps = 0; call && !(callNode.test(call.type) && listOf(call)); steps++)
    call = steps < 3 ? call.parent : undefined;
  const list = call && listOf(call);
  if (!call || !list) return undefined;
  const given = namedChildren(list);
  const values =
    call.parent?.type === 'expression_list' && namedChildren(call.parent).length === 1
      ? call.parent
      : undefined;
  const targets = values?.field === 'right' ? childInField(values.parent, 'left') : undefined;
  return {
    arguments: given.map((node) => describeArgument(node, source)),
    hasSpread: given.some(({ type }) => /splat|spread|variadic/.test(type)),
    result: describeResult(call, source),
    receivers: targets && namedChildren(targets).length,
  };
}

/**
 * Reads how each of one file's calls is written, or returns `undefined` if the file cannot be parsed. A call that has
 * no list of arguments is left out.
 */
export async function readCalls<Call extends UseSite>(
  source: SourceText,
  calls: readonly Call[],
): Promise<Map<Call, CallSyntax> | undefined> {
  const offsets = calls.map(({ line, column }) => source.offsetAt(line, column));
  const sorted = offsets.toSorted((one, other) => one - other);
  // A call's arguments follow its name, and what receives its results stands shortly before it.
  const reach = { before: 300, after: 2000 };
  const isWanted = (start: number, end: number) =>
    (sorted[countWhile(sorted, (offset) => offset < start - reach.after)] ?? Infinity) < end + reach.before;
  const outline = await readOutline(source, isWanted);
  if (!outline) return undefined;
  return new Map(
    calls.flatMap((call, index) => {
      const syntax = describeCall(nodeAt(outline.root, offsets[index] ?? 0), source);
      return syntax ? [[call, syntax]] : [];
    }),
  );
}
