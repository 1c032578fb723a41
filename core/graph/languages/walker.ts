import type { Node } from 'web-tree-sitter';
import type { FactBuilder } from '../fact-builder';
import { type Arity, type Expr, type UseKind, unknown } from '../facts';

export type MaybeNode = Node | null | undefined;

/**
 * Maps each type of syntax node to a rule. A rule records what the node declares and uses, and returns its
 * value if it has one.
 */
export type NodeRules<Walk> = Readonly<Record<string, (walk: Walk, node: Node) => unknown>>;

export const field = (node: MaybeNode, name: string) => node?.childForFieldName(name) ?? undefined;

export const children = (node: MaybeNode) => node?.namedChildren.filter((child) => !child.isExtra) ?? [];

export const childOfType = (node: MaybeNode, ...types: string[]) =>
  children(node).find((child) => types.includes(child.type));

/** Assigns one rule to several node types, which are separated by spaces. */
export const forTypes = <Rule>(types: string, rule: Rule): Record<string, Rule> =>
  Object.fromEntries(types.split(' ').map((type) => [type, rule]));

export type ParameterKind = 'required' | 'optional' | 'rest';

export const arityOf = (kinds: readonly ParameterKind[]): Arity => ({
  min: kinds.filter((parameterKind) => parameterKind === 'required').length,
  max: kinds.includes('rest') ? null : kinds.length,
});

/**
 * Walks a syntax tree once, applying a language's rules. For a node with no rule, it walks the children and
 * the value is unknown.
 */
export abstract class Walker {
  constructor(readonly facts: FactBuilder) {}

  protected abstract readonly rules: NodeRules<never>;

  value(node: MaybeNode): Expr {
    if (!node) return unknown;
    const rule = this.rules[node.type];
    const value = rule ? rule(this as never, node) : this.values(node);
    return typeof value === 'number' ? value : unknown;
  }

  /** Walks each child of a node, and returns their values. */
  values(node: MaybeNode): Expr[] {
    return children(node).map((child) => this.value(child));
  }

  field(node: MaybeNode, name: string): Expr {
    return this.value(field(node, name));
  }

  get external(): Expr {
    return this.facts.expr('external');
  }

  union(options: readonly Expr[]): Expr {
    return this.facts.union(options);
  }

  /** Records a use, and returns its target. */
  recordUse(kind: UseKind, target: Expr, at: MaybeNode, argumentCount?: number | null): Expr {
    if (at) this.facts.use(kind, target, at, argumentCount);
    return target;
  }

  /** Walks a literal, which may contain interpolated code, and returns an external value. */
  literal(node: Node): Expr {
    this.values(node);
    return this.external;
  }
}
