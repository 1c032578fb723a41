import type { Node } from 'web-tree-sitter';
import type { FactBuilder } from '../../fact-builder';
import { type Expr, unknown } from '../../facts';
import { InferringWalker } from '../inferring-walker';
import { children, type MaybeNode, type NodeRules } from '../walker';

const suffixes = new Set([
  'selector',
  'argument_part',
  'arguments',
  'cascade_section',
  'conditional_assignable_selector',
  'unconditional_assignable_selector',
  'nullable_type',
]);

function continues(chain: readonly Node[], node: Node): boolean {
  if (suffixes.has(node.type)) return true;
  const isNamePart = node.type === 'type_identifier' || node.type === 'identifier';
  if (isNamePart) return node.previousSibling?.type === '.';
  return node.type === 'type_arguments' && chain[0]?.type === 'type_identifier';
}

/** Groups siblings into chains. The grammar has no node for `a.b()` or `List<A>`, and only lists their parts. */
export function chainsOf(nodes: readonly Node[]): Node[][] {
  const chains: Node[][] = [];
  for (const node of nodes) {
    const last = chains.at(-1);
    if (last && continues(last, node)) last.push(node);
    else chains.push([node]);
  }
  return chains;
}

const typeStarts = new Set(['type_identifier', 'function_type', 'record_type', 'void_type']);

export const isType = ([first]: readonly Node[]) => typeStarts.has(first?.type ?? '');

export class DartWalker extends InferringWalker {
  /** The class that the class being walked extends, apart from its mixins. */
  superclass: Expr = unknown;

  constructor(
    facts: FactBuilder,
    rules: NodeRules<DartWalker>,
    /** The rule for a chain, which has no type of node. */
    private readonly chainRule: (walk: DartWalker, chain: readonly Node[]) => Expr,
  ) {
    super(facts, rules);
  }

  override values(node: MaybeNode): Expr[] {
    return this.chains(children(node));
  }

  chains(nodes: readonly Node[]): Expr[] {
    return chainsOf(nodes).map((chain) => this.chainRule(this, chain));
  }

  /** Walks siblings that form one expression of an expected type. */
  chain(type: Expr, nodes: readonly Node[]): Expr {
    const outer = this.expected;
    this.expected = type;
    const value = this.chains(nodes).at(-1) ?? unknown;
    this.expected = outer;
    return value;
  }

  /** Walks the first type among these siblings, if there is one. */
  typeAmong(nodes: readonly Node[]): Expr | undefined {
    const type = chainsOf(nodes).find(isType);
    return type && this.chainRule(this, type);
  }
}
