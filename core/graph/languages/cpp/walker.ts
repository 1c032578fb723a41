import type { Node } from 'web-tree-sitter';
import { type Expr, type ScopeId, unknown } from '../../facts';
import { plainName, type QualifiedName, TypedWalker } from '../typed-walker';
import { children, field, type MaybeNode } from '../walker';

/** The parts of a declarator such as `*name[3] = value`. */
export interface Declarator {
  name?: Node | undefined;
  /** The node with the parameters, if it declares a function or a function pointer. */
  signature?: Node | undefined;
  isFunction?: boolean;
  isArray?: boolean;
}

export function readDeclarator(node: MaybeNode): Declarator {
  if (!node) return {};
  if (node.type === 'operator_cast' || !/^(?!structured).*_declarator$/.test(node.type))
    return { name: node };
  const child =
    field(node, 'declarator') ??
    (/^(reference|parenthesized|attributed|variadic)/.test(node.type) ? node.firstNamedChild : undefined);
  const inner = readDeclarator(child);
  if (node.type.endsWith('array_declarator')) return { ...inner, isArray: true };
  if (!node.type.endsWith('function_declarator') || inner.signature) return inner;
  return { ...inner, signature: node, isFunction: child?.type !== 'parenthesized_declarator' };
}

export class CppWalker extends TypedWalker {
  inFunction = false;
  inUnnamedNamespace = false;
  /** The parameters of the `template <…>` before the declaration being walked. */
  templateParameters: MaybeNode;

  get inClass(): boolean {
    return this.facts.scopeAt(this.facts.scope).owner !== undefined;
  }

  typeParameters(): Expr[] {
    const parameters = children(this.templateParameters).filter(({ type }) =>
      type.includes('type_parameter'),
    );
    this.templateParameters = undefined;
    return parameters.map((parameter) => this.facts.typeParameter(parameter.firstNamedChild?.text ?? ''));
  }

  /** Reads a name that may be qualified. If `of` is given, the name is a member of it. */
  named(node: MaybeNode, of?: Expr): QualifiedName {
    const { facts } = this;
    if (!node) return plainName(unknown);
    if (node.type === 'qualified_identifier')
      return this.named(field(node, 'name'), this.qualifier(node, of));
    if (node.type.startsWith('template_'))
      return { ...this.named(field(node, 'name'), of), typeArguments: this.values(field(node, 'arguments')) };
    if (!/identifier$|_name$/.test(node.type)) return plainName(this.value(node));
    if (of !== undefined) return plainName(facts.member(of, node.text), node);
    return plainName(
      /^(type|namespace)_/.test(node.type) ? facts.type(node.text) : facts.name(node.text),
      node,
    );
  }

  qualifier(node: Node, of?: Expr): Expr {
    const scope = field(node, 'scope');
    return scope ? this.named(scope, of).target : this.facts.expr('namespace', '');
  }

  /** For `A::B::name`, returns the last identifier and a scope that adds members to `A::B`. */
  declarationTarget(written: MaybeNode): { name: MaybeNode; scope: ScopeId } {
    const { facts } = this;
    let [name, type]: [MaybeNode, Expr | undefined] = [written, undefined];
    for (; name?.type === 'qualified_identifier'; name = field(name, 'name'))
      type = this.qualifier(name, type);
    if (name?.type.startsWith('template_')) name = field(name, 'name');
    if (type === undefined) return { name, scope: facts.scope };
    // The qualifier may be a namespace, whose names are visible in the body.
    const parent = facts.newScope({ wildcards: [type] });
    return { name, scope: facts.newScope({ parent, extension: { type } }) };
  }
}
