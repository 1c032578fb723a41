import type { FactBuilder } from '../../fact-builder';
import { type Expr, fileScope, type ScopeId, unknown } from '../../facts';
import { type MaybeNode, type NodeRules, Walker } from '../walker';

export const isName = (node: MaybeNode) =>
  /^(name|qualified_name|relative_name|relative_scope)$/.test(node?.type ?? '');

/**
 * Walks PHP. Variables and properties keep their `$`, because a property and a method may have the same name.
 */
export class PhpWalker extends Walker {
  namespace: string[] = [];
  namespaceScope: ScopeId = fileScope;
  /** Maps the lower-case short name of each `use` to its full name. */
  imported = new Map<string, string[]>();
  classScope: ScopeId | undefined;
  parentClass: Expr = unknown;
  /** The values that the current function returns. */
  results: Expr[] = [];

  constructor(
    facts: FactBuilder,
    protected readonly rules: NodeRules<PhpWalker>,
  ) {
    super(facts);
    facts.scopeAt(fileScope).namespace = '';
  }

  get self(): Expr {
    return this.classScope === undefined ? unknown : this.facts.expr('this', this.classScope);
  }

  qualified(names: readonly string[]): Expr {
    const name = names.at(-1) ?? '';
    if (names.length === 1) return this.facts.expr('name', name, fileScope);
    return this.facts.member(this.facts.expr('namespace', names.slice(0, -1).join('.')), name);
  }

  classNamed(text: string): Expr {
    const { facts, classScope } = this;
    if (classScope !== undefined) {
      const { owner } = facts.scopeAt(classScope);
      if (text === 'parent') return this.parentClass;
      if (owner !== undefined && /^(self|static)$/.test(text)) return facts.expr('symbol', owner);
    }
    const [first = '', ...rest] = text.split('\\');
    if (first === '') return this.qualified(rest);
    const start =
      first === 'namespace'
        ? this.namespace
        : (this.imported.get(first.toLowerCase()) ?? [...this.namespace, first]);
    return this.qualified([...start, ...rest]);
  }

  /** Resolves a function or constant name. Unlike a class name, it falls back to the global namespace. */
  functionNamed(text: string): Expr {
    if (text.includes('\\') || this.imported.has(text.toLowerCase())) return this.classNamed(text);
    return this.facts.expr('name', text, this.namespaceScope);
  }

  /** Records a use of the class that a node names. If the node is an expression instead, it is walked. */
  useClass(
    kind: 'call' | 'reference' | 'extends' | 'implements',
    node: MaybeNode,
    argumentCount?: number | null,
  ): Expr {
    if (!node || !isName(node)) return this.value(node);
    const target = this.classNamed(node.text);
    if (kind !== 'call' && /^(self|static|parent)$/.test(node.text)) return target;
    return this.recordUse(kind, target, node.lastNamedChild ?? node, argumentCount);
  }
}
