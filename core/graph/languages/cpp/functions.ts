import type { Node } from 'web-tree-sitter';
import { type Expr, type SymbolKind, unknown } from '../../facts';
import { lastName } from '../../parse/summarize';
import type { Parameter } from '../typed-walker';
import { childOfType, children, field, type MaybeNode, type NodeRules } from '../walker';
import { declaredValue, typeOf } from './types';
import { type CppWalker, type Declarator, readDeclarator } from './walker';

const testMacro = /^(TYPED_)?TEST(_[FP])?$/;

export const hasSpecifier = (node: Node, word: string) =>
  children(node).some(({ type, text }) => type === 'storage_class_specifier' && text === word);

function bindParameter(walk: CppWalker, node: Node, passed = unknown): Parameter {
  const declarator = readDeclarator(field(node, 'declarator'));
  const value = declaredValue(walk, typeOf(walk, field(node, 'type')) || passed, declarator);
  if (declarator.name) walk.facts.bind(declarator.name.text, value);
  walk.field(node, 'default_value');
  return {
    value,
    parameterKind: /^variadic|^\.\.\./.test(node.type)
      ? 'rest'
      : node.type.startsWith('optional')
        ? 'optional'
        : 'required',
  };
}

const parametersOf = (signature: MaybeNode) =>
  field(signature, 'parameters')?.children.filter(
    ({ type, text }) => /parameter|^\.\.\./.test(type) && text !== 'void',
  ) ?? [];

/** Declares a GoogleTest `TEST(Suite, Name) { … }`, whose body belongs to a subclass of the suite. */
function defineTest(walk: CppWalker, whole: Node, [suite, name]: Node[]): void {
  const { facts } = walk;
  const body = field(whole, 'body');
  walk.scoped(() => {
    const id = walk.declare(
      { name: `${suite?.text}.${name?.text}`, kind: 'function', test: true },
      { whole, name, body },
    );
    const scope = facts.newScope({ extension: { type: facts.type(suite?.text ?? '') } });
    facts.within(scope, id, () => walkBody(walk, whole));
  });
}

function walkBody(walk: CppWalker, whole: Node): void {
  const { inFunction } = walk;
  walk.inFunction = true;
  walk.value(childOfType(whole, 'field_initializer_list'));
  walk.value(field(whole, 'body') ?? childOfType(whole, 'try_statement'));
  walk.inFunction = inFunction;
}

function kindOf({ facts }: CppWalker, name: string): SymbolKind {
  const { owner, extension } = facts.scopeAt(facts.scope);
  if (owner === undefined && !extension) return 'function';
  const typeName = extension ? lastName(facts.facts, extension.type) : facts.symbolAt(owner ?? 0).name;
  return name === typeName ? 'constructor' : 'method';
}

export function defineFunction(walk: CppWalker, whole: Node, { name: written, signature }: Declarator): void {
  const { facts } = walk;
  const { name, scope } = walk.declarationTarget(written);
  const text = name?.text.replace(/\s/g, '').replace(/(?<!^operator)\(.*/, '') ?? '';
  const body = field(whole, 'body');
  facts.within(scope, undefined, () => {
    const kind = kindOf(walk, text);
    const fileOnly = kind === 'function' && (hasSpecifier(whole, 'static') || walk.inUnnamedNamespace);
    const declarationOnly =
      whole.type !== 'function_definition' || /=\s*(0|delete)\s*;$/.test(whole.lastChild?.text ?? '');
    const entry = kind === 'function' && /^(w?main|w?WinMain)$/.test(text);
    const id = walk.declare(
      { name: text, kind, fileOnly, exported: !fileOnly, declarationOnly, entry },
      { whole, name, body },
    );
    walk.defineFunction(id, () => {
      const parts = {
        typeParameters: walk.typeParameters(),
        parameters: parametersOf(signature).map((parameter) => bindParameter(walk, parameter)),
        returns: typeOf(
          walk,
          childOfType(signature, 'trailing_return_type')?.firstNamedChild ?? field(whole, 'type'),
        ),
      };
      walkBody(walk, whole);
      return parts;
    });
  });
}

export const functionRules: NodeRules<CppWalker> = {
  function_definition(walk, node) {
    const declarator = readDeclarator(field(node, 'declarator'));
    // Inside a function, this is a macro with a block, such as `for_each(item) { … }`.
    if (walk.inFunction) walk.field(node, 'body');
    else if (testMacro.test(declarator.name?.text ?? ''))
      defineTest(walk, node, parametersOf(declarator.signature));
    else if (declarator.signature || declarator.name?.type === 'operator_cast')
      defineFunction(walk, node, declarator);
    else walk.scoped(() => walk.field(node, 'body'));
  },
  lambda_expression(walk, node) {
    const bind = (parameter: Node, passed: Expr) => bindParameter(walk, parameter, passed);
    return walk.lambda(parametersOf(field(node, 'declarator')), bind, field(node, 'body'));
  },
  parameter_declaration: (walk, node) => bindParameter(walk, node).value,
  field_initializer(walk, node) {
    const { target, at } = walk.named(node.firstNamedChild);
    // Only a capital letter distinguishes a base constructor from a field. A field is looked up on `this`, so
    // that a parameter cannot hide it.
    if (/^[A-Z]/.test(at?.text ?? '')) return walk.call(target, at, node.lastNamedChild);
    walk.recordUse('reference', walk.facts.member(walk.self, at?.text ?? ''), at);
    return walk.values(node.lastNamedChild);
  },
};
