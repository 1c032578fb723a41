import type { Node } from 'web-tree-sitter';
import { type Expr, fileScope, type SymbolId, type SymbolKind } from '../../facts';
import type { Parameter, TypedWalker } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { addSpringRoutes } from './routes';
import { typeName, typeParameters } from './types';

const modifiersOf = (node: Node) => childOfType(node, 'modifiers')?.text ?? '';

function declare(walk: TypedWalker, kind: SymbolKind, whole: Node, named = whole): SymbolId {
  const [name, modifiers] = [field(named, 'name'), modifiersOf(whole)];
  const body = field(named, 'body') ?? field(named, 'value');
  const traits = { exported: !/\bprivate\b/.test(modifiers), static: /\bstatic\b/.test(modifiers) };
  return walk.declare({ name: name?.text ?? '', kind, ...traits }, { whole, name, body });
}

function defineType(walk: TypedWalker, node: Node, kind: SymbolKind): void {
  const bases = (use: 'extends' | 'implements', list: MaybeNode) =>
    children(list).map((base) => walk.instance(use, typeName(walk, base)));
  const header = () => {
    walk.value(childOfType(node, 'modifiers'));
    return {
      typeParameters: typeParameters(walk, node),
      bases: [
        ...bases(
          'extends',
          field(node, 'superclass') ?? childOfType(node, 'extends_interfaces')?.lastNamedChild,
        ),
        ...bases('implements', field(node, 'interfaces')?.lastNamedChild),
        ...(kind === 'enum' ? [walk.external] : []),
      ],
    };
  };
  walk.defineType(declare(walk, kind, node), header, () => {
    for (const component of children(field(node, 'parameters'))) defineComponent(walk, component);
    walk.field(node, 'body');
  });
}

/** Declares a record component, which can be read as a field or called as an accessor. */
function defineComponent(walk: TypedWalker, node: Node): void {
  walk.defineValue(declare(walk, 'field', node, childOfType(node, 'variable_declarator')), () => {
    const type = walk.field(node, 'type');
    return walk.union([type, walk.facts.expr('function', type)]);
  });
}

export function defineAnonymous(walk: TypedWalker, whole: Node, body: Node, base: Expr): Expr {
  const id = walk.scoped(() => walk.declare({ name: 'anonymous', kind: 'class' }, { whole, body }));
  return walk.defineType(
    id,
    () => ({ bases: [base] }),
    () => walk.value(body),
  );
}

export function bindParameter(walk: TypedWalker, node: Node): Parameter {
  const rest = childOfType(node, 'variable_declarator');
  const type = walk.value(field(node, 'type') ?? rest?.previousNamedSibling);
  const value = rest ? walk.facts.expr('list', type) : type;
  walk.facts.bind(field(rest ?? node, 'name')?.text ?? '', value);
  return { value, parameterKind: rest ? 'rest' : 'required' };
}

function defineMethod(walk: TypedWalker, node: Node): void {
  const id = declare(walk, node.type.includes('constructor') ? 'constructor' : 'method', node);
  const symbol = walk.facts.symbolAt(id);
  symbol.test = /@(Parameterized|Repeated)?Test\b/.test(modifiersOf(node));
  symbol.entry = symbol.name === 'main' && symbol.static;
  addSpringRoutes(walk, node, id);
  const list = field(node.type.startsWith('compact') ? node.parent?.parent : node, 'parameters');
  walk.defineFunction(id, () => {
    walk.value(childOfType(node, 'modifiers'));
    walk.value(childOfType(node, 'throws'));
    const signature = {
      typeParameters: typeParameters(walk, node),
      parameters: children(list).map((parameter) => bindParameter(walk, parameter)),
      returns: walk.field(node, 'type'),
    };
    walk.field(node, 'body');
    return signature;
  });
}

function defineFields(walk: TypedWalker, node: Node): void {
  for (const declarator of node.childrenForFieldName('declarator')) {
    walk.defineValue(declare(walk, 'field', node, declarator), () => {
      const type = walk.field(node, 'type');
      walk.expecting(type, field(declarator, 'value'));
      return type;
    });
  }
}

const dottedName = (node: Node) => childOfType(node, 'scoped_identifier', 'identifier');

/** Records an import. Only a capital letter shows where the package name ends and the class name begins. */
function addImport(walk: TypedWalker, node: Node): void {
  const { facts } = walk;
  const name = dottedName(node);
  const names = name?.text.split('.') ?? [];
  const isWildcard = childOfType(node, 'asterisk') !== undefined;
  const firstClass = names.findIndex((part) => /^[A-Z]/.test(part));
  const end = firstClass >= 0 ? firstClass : names.length - (isWildcard ? 0 : 1);
  const target = walk.path(facts.import(names.slice(0, end).join('.'), node), names.slice(end));
  if (isWildcard) facts.wildcard(target);
  else facts.alias(names.at(-1) ?? '', walk.recordUse('import', target, field(name, 'name')));
}

export const declarationRules: NodeRules<TypedWalker> = {
  program(walk, node) {
    const declared = childOfType(node, 'package_declaration');
    walk.facts.scopeAt(fileScope).namespace = (declared && dottedName(declared)?.text) ?? '';
    for (const child of children(node)) if (child.type !== 'package_declaration') walk.value(child);
  },
  import_declaration: addImport,
  ...forTypes('class_declaration record_declaration', (walk: TypedWalker, node: Node) =>
    defineType(walk, node, 'class'),
  ),
  ...forTypes('interface_declaration annotation_type_declaration', (walk: TypedWalker, node: Node) =>
    defineType(walk, node, 'interface'),
  ),
  enum_declaration: (walk, node) => defineType(walk, node, 'enum'),
  ...forTypes(
    'method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration',
    defineMethod,
  ),
  ...forTypes('field_declaration constant_declaration', defineFields),
  enum_constant(walk, node) {
    const [self, body] = [walk.self, field(node, 'body')];
    walk.defineValue(declare(walk, 'field', node), () => {
      walk.field(node, 'arguments');
      return body ? defineAnonymous(walk, node, body, self) : self;
    });
  },
};
