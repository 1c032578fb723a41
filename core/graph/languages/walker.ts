import type { Node } from 'web-tree-sitter';
import type { FactBuilder } from '../fact-builder';
import { type Arity, type Expr, type UseKind, unknown } from '../facts';

export type MaybeNode = Node | null | undefined;

/** By type of node. A rule records what the node declares and uses, and returns its value if it has one. */
export type Rules<Walk> = Readonly<Record<string, (walk: Walk, node: Node) => unknown>>;

export const field = (node: MaybeNode, name: string) => node?.childForFieldName(name) ?? undefined;

export const children = (node: MaybeNode) => node?.namedChildren.filter((child) => !child.isExtra) ?? [];

export const childOfType = (node: MaybeNode, ...types: string[]) =>
  children(node).find((child) => types.includes(child.type));

/** One rule for several types of node, which are separated by spaces. */
export const forTypes = <Rule>(types: string, rule: Rule): Record<string, Rule> =>
  Object.fromEntries(types.split(' ').map((type) => [type, rule]));

export type Need = 'required' | 'optional' | 'rest';

export const arityOf = (needs: readonly Need[]): Arity => ({
  min: needs.filter((need) => need === 'required').length,
  max: needs.includes('rest') ? null : needs.length,
});

/** Walks a tree once, by rules. A node without a rule has its children walked, and an unknown value. */
export abstract class Walker {
  constructor(readonly facts: FactBuilder) {}

  protected abstract readonly rules: Rules<never>;

  value(node: MaybeNode): Expr {
    if (!node) return unknown;
    const rule = this.rules[node.type];
    const value = rule ? rule(this as never, node) : this.values(node);
    return typeof value === 'number' ? value : unknown;
  }

  /** Of each child. */
  values(node: MaybeNode): Expr[] {
    return children(node).map((child) => this.value(child));
  }

  field(node: MaybeNode, name: string): Expr {
    return this.value(field(node, name));
  }

  get outside(): Expr {
    return this.facts.expr('outside');
  }

  either(options: readonly Expr[]): Expr {
    const distinct = [...new Set(options)];
    return distinct.length > 1 ? this.facts.expr('either', ...distinct) : (distinct[0] ?? unknown);
  }

  /** Records a use, and gives what is used. */
  used(kind: UseKind, target: Expr, at: MaybeNode, argumentCount?: number | null): Expr {
    if (at) this.facts.use(kind, target, at, argumentCount);
    return target;
  }

  /** For a rule whose node is a string, a number or the like, which may have code inside it. */
  literal(node: Node): Expr {
    this.values(node);
    return this.outside;
  }
}
