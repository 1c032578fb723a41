import type { FactBuilder } from '../../fact-builder';
import type { Expr } from '../../facts';
import { field, type MaybeNode, type NodeRules, Walker } from '../walker';

export const unquoted = (node: MaybeNode) =>
  node?.type.endsWith('string_literal') ? node.text.slice(1, -1) : undefined;

export class GoWalker extends Walker {
  /** The values that stand for HTTP routers. */
  readonly routers = new Set<Expr>();

  constructor(
    facts: FactBuilder,
    protected readonly rules: NodeRules<GoWalker>,
  ) {
    super(facts);
  }

  /** Returns the expression and the node for a name, without recording a use of it. */
  target(node: MaybeNode): { target: Expr; at?: MaybeNode; typeArguments?: Expr[] } {
    const { facts } = this;
    switch (node?.type) {
      case 'identifier':
        return { target: facts.name(node.text), at: node };
      case 'type_identifier':
        return { target: facts.type(node.text), at: node };
      case 'qualified_type':
      case 'selector_expression': {
        const [of, at] = [node.firstNamedChild, node.lastNamedChild];
        return { target: facts.member(this.value(of), at?.text ?? ''), at };
      }
      case 'generic_type':
        return {
          typeArguments: this.values(field(node, 'type_arguments')),
          ...this.target(field(node, 'type')),
        };
      case 'pointer_type':
        return this.target(node.firstNamedChild);
      default:
        return { target: this.value(node) };
    }
  }

  /**
   * Binds locals in a new scope. A local is visible only after its declaration, so `x := x.next()` has two
   * different `x`.
   */
  declareLocals(names: readonly MaybeNode[], values: readonly (Expr | undefined)[]): void {
    const { facts } = this;
    facts.scope = facts.newScope();
    for (const [position, name] of names.entries())
      if (name) facts.bind(name.text, values[position] ?? facts.expr('unknown'));
  }

  /** Returns the values that a list of expressions assigns to this many names. */
  spread(list: MaybeNode, count: number): Expr[] {
    const values = this.values(list);
    const [only] = values;
    if (only === undefined || values.length === count || list?.firstNamedChild?.type !== 'call_expression')
      return values;
    return Array.from({ length: count }, (_, position) => this.facts.expr('item', only, position));
  }
}
