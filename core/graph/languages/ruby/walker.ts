import type { FactBuilder } from '../../fact-builder';
import { type Expr, fileScope, type ScopeId, type SymbolId, unknown } from '../../facts';
import { field, type MaybeNode, type NodeRules, Walker } from '../walker';

/** The class, method and locals that enclose the node being walked. */
interface WalkContext {
  /** The names of the enclosing classes and modules. */
  path: string[];
  /** The class or module that `def` adds a method to. */
  type?: { id: SymbolId; scope: ScopeId } | undefined;
  /** The value of `self`, or `undefined` at the top level of a file. */
  self?: Expr | undefined;
  /** Set inside `class << self`. */
  isSingleton?: boolean;
  method?: { name: string; results: Expr[] } | undefined;
  /** The scope of each local. Any other bare name is a call. */
  locals: Map<string, ScopeId>;
}

/** Returns the text of a symbol, or of a string without interpolation. */
export function textOf(node: MaybeNode): string | undefined {
  if (node?.type === 'simple_symbol') return node.text.slice(1);
  const isPlain =
    node?.type === 'string' && node.namedChildCount === 1 && node.firstNamedChild?.type === 'string_content';
  return isPlain ? node.firstNamedChild?.text : undefined;
}

export class RubyWalker extends Walker {
  context: WalkContext = { path: [], locals: new Map() };

  constructor(
    facts: FactBuilder,
    protected readonly rules: NodeRules<RubyWalker>,
  ) {
    super(facts);
    facts.scopeAt(fileScope).namespace = '';
  }

  at<Result>(change: Partial<WalkContext>, walk: () => Result): Result {
    const outer = this.context;
    this.context = { ...outer, ...change };
    const result = walk();
    this.context = outer;
    return result;
  }

  /** Returns the target of a call that has no receiver. */
  ownMethod(name: string): Expr {
    const { self } = this.context;
    return self === undefined ? this.facts.name(name) : this.facts.member(self, name);
  }

  /** Returns the expression and the node for a constant, without recording a use of it. */
  constant(node: MaybeNode): { target: Expr; at?: MaybeNode } {
    const { facts } = this;
    if (node?.type === 'constant') return { target: facts.name(node.text), at: node };
    if (node?.type !== 'scope_resolution') return { target: this.value(node) };
    const [scope, at] = [field(node, 'scope'), field(node, 'name')];
    const name = at?.text ?? '';
    return {
      target: scope ? facts.member(this.value(scope), name) : facts.expr('name', name, fileScope),
      at,
    };
  }

  bindLocal(name: string, value = unknown, isParameter = false): void {
    const { locals } = this.context;
    if (isParameter || !locals.has(name)) locals.set(name, this.facts.scope);
    this.facts.bind(name, value, locals.get(name));
  }
}
