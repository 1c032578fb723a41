import type { Node } from 'web-tree-sitter';
import { type Expr, type SymbolId, type SymbolKind, unknown } from '../../facts';
import type { Parameter, TypedWalker } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { addAttributeRoutes, attributesOf } from './routes';
import { typeName, typeOf, typeParameters } from './types';

const hasModifier = (node: MaybeNode, wanted: RegExp) =>
  children(node).some(({ type, text }) => type === 'modifier' && wanted.test(text));

const bodyOf = (node: Node) => field(node, 'body') ?? field(node, 'accessors') ?? field(node, 'value');

export const initializerOf = (node: Node) => node.children.find(({ type }) => type === '=')?.nextNamedSibling;

function declare(walk: TypedWalker, kind: SymbolKind, whole: Node, named = whole): SymbolId {
  const name = field(named, 'name') ?? field(named, 'operator');
  const isIndexer = whole.type === 'indexer_declaration';
  return walk.declare(
    {
      name: isIndexer ? '[]' : `${/operator/.test(whole.type) ? 'operator' : ''}${name?.text ?? ''}`,
      kind,
      exported: hasModifier(whole, /public|internal|protected/),
      static: hasModifier(whole, /static|const/),
    },
    { whole, name, body: bodyOf(named) ?? initializerOf(named) },
  );
}

function walkAttributes(walk: TypedWalker, node: Node): void {
  for (const { at, name } of attributesOf(node)) {
    walk.recordUse('reference', walk.facts.type(`${name}Attribute`), field(at, 'name'));
    walk.value(childOfType(at, 'attribute_argument_list'));
  }
}

export function bindParameter(walk: TypedWalker, node: Node, passed = unknown): Parameter {
  const type = field(node, 'type');
  const value = type ? typeOf(walk, type) : passed;
  walk.facts.bind((field(node, 'name') ?? node).text, value);
  // An extension method is called both with and without its first argument.
  return { value, parameterKind: initializerOf(node) || hasModifier(node, /this/) ? 'optional' : 'required' };
}

function bindParameters(walk: TypedWalker, list: MaybeNode): Parameter[] {
  const parameters = children(list)
    .filter(({ type }) => type === 'parameter')
    .map((parameter) => bindParameter(walk, parameter));
  // The grammar gives a `params` array no node of its own.
  return list && field(list, 'name')
    ? [...parameters, { ...bindParameter(walk, list), parameterKind: 'rest' }]
    : parameters;
}

function defineType(walk: TypedWalker, node: Node): void {
  const kind = node.type.startsWith('interface')
    ? 'interface'
    : node.type.startsWith('enum')
      ? 'enum'
      : 'class';
  const primary = childOfType(node, 'parameter_list');
  const isRecord = node.type === 'record_declaration';
  const base = (written: Node): Expr[] => {
    const list = written.type === 'argument_list' ? written : childOfType(written, 'argument_list');
    walk.value(list);
    if (list === written) return [];
    const named = typeName(walk, field(written, 'type') ?? written);
    return [
      walk.instance(
        kind === 'class' && /^I[A-Z]/.test(named.at?.text ?? '') ? 'implements' : 'extends',
        named,
      ),
    ];
  };
  const header = () => {
    walkAttributes(walk, node);
    if (!isRecord) bindParameters(walk, primary);
    return {
      typeParameters: typeParameters(walk, node),
      bases: children(childOfType(node, 'base_list')).flatMap(base),
    };
  };
  const id = declare(walk, kind, node);
  walk.defineType(id, header, () => {
    if (primary) {
      const traits = { name: walk.facts.symbolAt(id).name, kind: 'constructor' } as const;
      walk.defineFunction(walk.declare(traits, { whole: primary }), () => ({
        parameters: bindParameters(walk, primary),
        returns: unknown,
      }));
    }
    if (isRecord)
      for (const parameter of children(primary))
        if (field(parameter, 'name')) defineProperty(walk, parameter);
    walk.field(node, 'body');
  });
}

function defineMethod(walk: TypedWalker, node: Node): void {
  const kind =
    node.type.startsWith('constructor') && !hasModifier(node, /static/)
      ? 'constructor'
      : node.type.startsWith('local')
        ? 'function'
        : 'method';
  // A finalizer or a static constructor must not hide the class whose name it has.
  const isUnnamed = kind === 'method' && /structor/.test(node.type);
  const id = isUnnamed ? walk.scoped(() => declare(walk, kind, node)) : declare(walk, kind, node);
  const symbol = walk.facts.symbolAt(id);
  symbol.test = attributesOf(node).some(({ name }) => /^(Fact|Theory|Test|TestCase|TestMethod)$/.test(name));
  symbol.entry = symbol.name === 'Main' && symbol.static;
  symbol.extensionMethod = hasModifier(children(field(node, 'parameters'))[0], /this/);
  symbol.declarationOnly = !bodyOf(node) && hasModifier(node, /partial/);
  addAttributeRoutes(walk, node, id);
  walk.defineFunction(id, () => {
    walkAttributes(walk, node);
    const signature = {
      typeParameters: typeParameters(walk, node),
      parameters: bindParameters(walk, field(node, 'parameters')),
      returns: typeOf(walk, field(node, 'returns') ?? field(node, 'type')),
    };
    walk.value(childOfType(node, 'constructor_initializer'));
    walk.expecting(walk.facts.expr('await', signature.returns), bodyOf(node));
    return signature;
  });
}

function defineProperty(walk: TypedWalker, node: Node): void {
  walk.defineValue(declare(walk, 'field', node), () => {
    walkAttributes(walk, node);
    const type = node.type === 'enum_member_declaration' ? walk.self : typeOf(walk, field(node, 'type'));
    bindParameters(walk, field(node, 'parameters'));
    walk.facts.bind('value', type);
    walk.field(node, 'accessors');
    walk.expecting(type, field(node, 'value'));
    return type;
  });
}

function defineFields(walk: TypedWalker, node: Node): void {
  const declaration = childOfType(node, 'variable_declaration');
  for (const declarator of children(declaration).filter(({ type }) => type === 'variable_declarator')) {
    walk.defineValue(declare(walk, 'field', node, declarator), () => {
      const type = typeOf(walk, field(declaration, 'type'));
      walk.expecting(type, initializerOf(declarator));
      return type;
    });
  }
}

export const declarationRules: NodeRules<TypedWalker> = {
  ...forTypes(
    'class_declaration struct_declaration record_declaration interface_declaration enum_declaration',
    defineType,
  ),
  ...forTypes(
    'method_declaration constructor_declaration destructor_declaration local_function_statement operator_declaration conversion_operator_declaration',
    defineMethod,
  ),
  ...forTypes(
    'property_declaration indexer_declaration event_declaration enum_member_declaration',
    defineProperty,
  ),
  ...forTypes('field_declaration event_field_declaration', defineFields),
  delegate_declaration(walk, node) {
    walk.defineValue(declare(walk, 'type', node), () => {
      const parameters = bindParameters(walk, field(node, 'parameters')).map(({ value }) => value);
      return walk.facts.expr('function', typeOf(walk, field(node, 'type')), ...parameters);
    });
  },
};
