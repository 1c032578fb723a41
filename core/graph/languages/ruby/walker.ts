import type { FactBuilder } from '../../fact-builder';
import { type Expr, fileScope, type ScopeId, type SymbolId, unknown } from '../../facts';
import { field, type MaybeNode, type Rules, Walker } from '../walker';

/** Where in the program the walk is. */
interface Place {
  /** The names of the classes and modules around. */
  path: string[];
  /** The class or module to which `def` adds. */
  type?: { id: SymbolId; scope: ScopeId } | undefined;
  /** Undefined at the top of a file. */
  self?: Expr | undefined;
  /** Within `class << self`. */
  isSingleton?: boolean;
  method?: { name: string; results: Expr[] } | undefined;
  /** The scope of each local. Any other bare name is a call. */
  locals: Map<string, ScopeId>;
}

/** Of a symbol, or of a string without interpolation. */
export function textOf(node: MaybeNode): string | undefined {
  if (node?.type === 'simple_symbol') return node.text.slice(1);
  const isPlain =
    node?.type === 'string' && node.namedChildCount === 1 && node.firstNamedChild?.type === 'string_content';
  return isPlain ? node.firstNamedChild?.text : undefined;
}

export class RubyWalker extends Walker {
  place: Place = { path: [], locals: new Map() };

  constructor(
    facts: FactBuilder,
    protected readonly rules: Rules<RubyWalker>,
  ) {
    super(facts);
    facts.scopeAt(fileScope).namespace = '';
  }

  at<Result>(change: Partial<Place>, walk: () => Result): Result {
    const outer = this.place;
    this.place = { ...outer, ...change };
    const result = walk();
    this.place = outer;
    return result;
  }

  /** What a call without a receiver means. */
  ownMethod(name: string): Expr {
    const { self } = this.place;
    return self === undefined ? this.facts.name(name) : this.facts.member(self, name);
  }

  /** What a constant stands for, and where its name is, without recording a use of it. */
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
    const { locals } = this.place;
    if (isParameter || !locals.has(name)) locals.set(name, this.facts.scope);
    this.facts.bind(name, value, locals.get(name));
  }
}
