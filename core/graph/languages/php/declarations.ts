import type { Node } from 'web-tree-sitter';
import { type Expr, type SymbolId, type SymbolKind, unknown } from '../../facts';
import {
  arityOf,
  childOfType,
  children,
  field,
  forTypes,
  type MaybeNode,
  type NodeRules,
  type ParameterKind,
} from '../walker';
import { typeOf } from './types';
import { isName, type PhpWalker } from './walker';

function declare(
  walk: PhpWalker,
  kind: SymbolKind,
  whole: Node,
  name: MaybeNode,
  body?: MaybeNode,
): SymbolId {
  const exported = !/^pr/.test(childOfType(whole, 'visibility_modifier')?.text ?? '');
  return walk.facts.symbol({ name: name?.text ?? 'class@anonymous', kind, exported }, { whole, name, body });
}

function defineClass(walk: PhpWalker, node: Node): Expr {
  const { facts, classScope, parentClass } = walk;
  const body = field(node, 'body');
  const kind = node.type.startsWith('interface')
    ? 'interface'
    : node.type.startsWith('enum')
      ? 'enum'
      : 'class';
  const scope = node.type === 'anonymous_class' ? facts.newScope() : walk.namespaceScope;
  walk.value(childOfType(node, 'arguments'));
  const id = facts.within(scope, undefined, () => declare(walk, kind, node, field(node, 'name'), body));
  const bases = (use: 'extends' | 'implements', clause: MaybeNode) =>
    children(clause)
      .filter(isName)
      .map((name) => facts.expr('instance', walk.useClass(use, name)));
  walk.classScope = facts.newScope({ owner: id });
  facts.within(walk.classScope, id, () => {
    walk.field(node, 'attributes');
    const parents = bases('extends', childOfType(node, 'base_clause'));
    walk.parentClass = parents[0] ?? unknown;
    facts.symbolAt(id).bases = [
      ...children(body).flatMap((member) =>
        member.type === 'use_declaration' ? bases('extends', member) : [],
      ),
      ...parents,
      ...bases('implements', childOfType(node, 'class_interface_clause')),
    ];
    walk.value(body);
  });
  Object.assign(walk, { classScope, parentClass });
  return facts.expr('instance', facts.expr('symbol', id));
}

function bindParameter(
  walk: PhpWalker,
  parameter: Node,
  declaration: Node,
): { parameterKind: ParameterKind; value: Expr } {
  const { facts, classScope } = walk;
  const name = field(parameter, 'name');
  const variable = name?.text.replace('&', '') ?? '';
  const type = typeOf(walk, field(parameter, 'type'), declaration, 'param', variable) ?? unknown;
  const isRest = parameter.type === 'variadic_parameter';
  const value = isRest ? facts.expr('list', type) : type;
  const fallback = field(parameter, 'default_value');
  walk.value(fallback);
  facts.bind(variable, value);
  if (parameter.type === 'property_promotion_parameter' && classScope !== undefined) {
    const id = facts.within(classScope, facts.scopeAt(classScope).owner, () =>
      declare(walk, 'field', parameter, name),
    );
    facts.symbolAt(id).value = value;
  }
  return { parameterKind: isRest ? 'rest' : fallback ? 'optional' : 'required', value };
}

function walkFunction(walk: PhpWalker, node: Node, id?: SymbolId) {
  const { facts, results } = walk;
  // Only a closure sees the variables of the enclosing scope.
  const scope = facts.newScope({ parent: id === undefined ? facts.scope : undefined });
  return facts.within(scope, id, () => {
    walk.field(node, 'attributes');
    const parameters = children(field(node, 'parameters')).map((parameter) =>
      bindParameter(walk, parameter, node),
    );
    const declared = typeOf(walk, field(node, 'return_type'), node, 'return');
    walk.results = [];
    const body = walk.field(node, 'body');
    const returns = declared ?? (node.type === 'arrow_function' ? body : walk.union(walk.results));
    walk.results = results;
    return {
      value: facts.expr('function', returns, ...parameters.map(({ value }) => value)),
      arity: arityOf(parameters.map(({ parameterKind }) => parameterKind)),
    };
  });
}

function defineFunction(walk: PhpWalker, node: Node): void {
  const { facts } = walk;
  const name = field(node, 'name');
  const isMethod = node.type === 'method_declaration';
  const kind = !isMethod ? 'function' : name?.text === '__construct' ? 'constructor' : 'method';
  const id = facts.within(isMethod ? facts.scope : walk.namespaceScope, undefined, () =>
    declare(walk, kind, node, name, field(node, 'body')),
  );
  const symbol = facts.symbolAt(id);
  const inTestCase = isMethod && facts.symbolAt(symbol.parent ?? id).name.endsWith('Test');
  symbol.test = inTestCase && /function test|#\[Test\]/.test(symbol.signature);
  Object.assign(symbol, walkFunction(walk, node, id));
}

function defineFields(walk: PhpWalker, node: Node): void {
  const { facts } = walk;
  const declared = typeOf(walk, field(node, 'type'), node, 'var');
  for (const element of children(node).filter(({ type }) => type.endsWith('_element'))) {
    const [name, initial] = children(element);
    const id = declare(walk, walk.classScope === undefined ? 'variable' : 'field', node, name, initial);
    facts.within(facts.scope, id, () => walk.value(initial));
    facts.symbolAt(id).value = declared;
  }
}

export const declarationRules: NodeRules<PhpWalker> = {
  ...forTypes(
    'class_declaration interface_declaration trait_declaration enum_declaration anonymous_class',
    defineClass,
  ),
  ...forTypes('function_definition method_declaration', defineFunction),
  ...forTypes(
    'anonymous_function arrow_function',
    (walk: PhpWalker, node: Node) => walkFunction(walk, node).value,
  ),
  ...forTypes('property_declaration const_declaration', defineFields),
  enum_case(walk, node) {
    walk.facts.symbolAt(declare(walk, 'field', node, field(node, 'name'))).value = walk.self;
  },
  /** Handles `method as alias`. The traits themselves were already added to the class's bases. */
  use_declaration(walk, node) {
    for (const clause of node.descendantsOfType('use_as_clause')) {
      const [method, alias] = [clause.firstNamedChild, clause.lastNamedChild];
      if (method?.type === 'name' && alias?.type === 'name')
        walk.facts.alias(
          alias.text,
          walk.facts.member(walk.facts.expr('super', walk.facts.scope), method.text),
        );
    }
  },
};
