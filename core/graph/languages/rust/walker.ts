import type { Node } from 'web-tree-sitter';
import { type Expr, fileScope, type ScopeId, unknown } from '../../facts';
import { plainName, type QualifiedName, TypedWalker } from '../typed-walker';
import { children, field, type MaybeNode } from '../walker';
import { crates } from './modules';

/** Returns the key under which a field is bound. The dot keeps it apart from a method of the same name. */
export const fieldKey = (name: string) => `.${name}`;

export class RustWalker extends TypedWalker {
  protected override readonly keepsArguments = true;
  /** The scope that encloses every module. It holds the crates, and the macros that all files share. */
  readonly prelude = this.facts.newScope({
    parent: undefined,
    namespace: '',
    wildcards: [this.facts.expr('module', crates)],
  });
  /** The inline modules that enclose the current node, outermost first. */
  readonly modules: { name: string; scope: ScopeId }[] = [];

  /** Returns the module that this many `super` segments lead to. */
  ancestor(steps: number): Expr {
    const depth = this.modules.length - steps;
    if (depth < 0) return this.facts.expr('module', Array(-depth).fill('super').join('::'));
    return this.facts.expr('record', this.modules[depth - 1]?.scope ?? fileScope);
  }

  /** Returns the expression for the segments before a path's last one. */
  qualifier(names: readonly string[]): Expr {
    const [first = '', ...rest] = names;
    const supers = names.filter((name) => name === 'super').length;
    if (first === 'self' || first === 'super')
      return this.path(this.ancestor(supers), names.slice(first === 'self' ? supers + 1 : supers));
    if (first === 'crate') return this.path(this.facts.expr('module', first), rest);
    if (first === '') return this.path(this.facts.expr('module', crates), rest);
    return this.path(first === 'Self' ? this.self : this.facts.type(first), rest);
  }

  named(node: MaybeNode): QualifiedName {
    const { facts } = this;
    if (!node) return plainName(unknown);
    if (node.text === 'Self') return plainName(this.self);
    if (node.type === 'identifier') return plainName(facts.name(node.text), node);
    if (node.type === 'type_identifier') return plainName(facts.type(node.text), node);
    if (node.type.startsWith('generic_')) {
      const typeArguments = children(field(node, 'type_arguments')).filter(({ type }) => type !== 'lifetime');
      return {
        ...this.named(node.firstNamedChild),
        typeArguments: typeArguments.map((type) => this.value(type)),
      };
    }
    if (!node.type.startsWith('scoped_')) return plainName(this.value(node));
    const name = field(node, 'name');
    return plainName(facts.member(this.#before(field(node, 'path')), name?.text ?? ''), name);
  }

  /** Reads the name before the braces of a struct's literal or pattern, which may be an enum's variant. */
  structName(node: MaybeNode): QualifiedName {
    const isBare = node?.type === 'type_identifier' && node.text !== 'Self';
    return isBare ? plainName(this.facts.name(node.text), node) : this.named(node);
  }

  #before(path: Node | undefined): Expr {
    if (path && !/^[\w:]+$/.test(path.text)) {
      const { target, at, typeArguments } = this.named(path);
      return at ? this.instance('reference', { target, at, typeArguments }) : target;
    }
    const of = this.qualifier(path?.text.split('::') ?? ['']);
    const last = field(path, 'name') ?? path;
    return /^(?!Self$)[A-Z]/.test(last?.text ?? '') ? this.recordUse('reference', of, last) : of;
  }

  /** Records that a macro may declare any name in the current scope. */
  openScope(): void {
    if (!this.facts.scopeAt(this.facts.scope).wildcards?.includes(unknown)) this.facts.wildcard(unknown);
  }

  method(of: Expr, name: string): Expr {
    return this.facts.expr('call', this.facts.member(of, name));
  }
}
