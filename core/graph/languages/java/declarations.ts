import type { Node } from 'web-tree-sitter';
import { callKey, type Expr, fileScope, type SymbolId, type SymbolKind, unknown } from '../../facts';
import type { Parameter } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { annotationOf, hasModifier, modifiersOf } from './annotations';
import { objectMembers } from './built-ins';
import { addGeneratedMembers } from './generated';
import { addProvider, isInjected } from './injection';
import { addRoutes } from './routes';
import { typeName, typeParameters } from './types';
import type { JavaWalker } from './walker';

function declare(walk: JavaWalker, kind: SymbolKind, whole: Node, named = whole): SymbolId {
  const name = field(named, 'name');
  const body = field(named, 'body') ?? field(named, 'value');
  const traits = { exported: !hasModifier(whole, 'private'), static: hasModifier(whole, 'static') };
  return walk.declare({ name: name?.text ?? '', kind, ...traits }, { whole, name, body });
}

/** Makes an interface with one abstract method callable, so that a lambda for it gets its parameter types. */
function addCallSignature({ facts }: JavaWalker): void {
  const abstract = facts.facts.symbols.filter(
    ({ scope, kind, name, signature }) =>
      scope === facts.scope &&
      kind === 'method' &&
      signature.endsWith(';') &&
      !objectMembers.test(name) &&
      !/\bstatic\b/.test(signature),
  );
  if (abstract.length === 1) facts.bind(callKey, abstract[0]?.value ?? unknown);
}

function defineType(walk: JavaWalker, node: Node, kind: SymbolKind): void {
  const id = declare(walk, kind, node);
  const bases = (use: 'extends' | 'implements', list: MaybeNode) =>
    children(list).map((base) => walk.instance(use, typeName(walk, base)));
  const header = () => {
    walk.value(modifiersOf(node));
    const generic = typeParameters(walk, node);
    const written = [
      ...bases(
        'extends',
        field(node, 'superclass') ?? childOfType(node, 'extends_interfaces')?.lastNamedChild,
      ),
      ...bases('implements', field(node, 'interfaces')?.lastNamedChild),
    ];
    addProvider(walk, node, id, written);
    const implied =
      kind === 'enum' ? [walk.builtIn('Enum')] : node.type.startsWith('annotation') ? [walk.external] : [];
    return { typeParameters: generic, bases: [...written, ...implied] };
  };
  walk.defineType(id, header, () =>
    withOwnFields(walk, () => {
      for (const component of children(field(node, 'parameters'))) defineComponent(walk, component);
      walk.field(node, 'body');
      if (kind === 'interface') addCallSignature(walk);
      addGeneratedMembers(walk, node, id, walk.fields);
    }),
  );
}

function withOwnFields(walk: JavaWalker, work: () => unknown): void {
  const outer = walk.fields;
  walk.fields = [];
  work();
  walk.fields = outer;
}

function defineComponent(walk: JavaWalker, node: Node): void {
  const id = declare(walk, 'field', node, childOfType(node, 'variable_declarator'));
  walk.defineValue(id, () => parameterType(walk, node));
  walk.fields.push({ id, declaration: node, hasInitializer: false });
}

export function defineAnonymous(walk: JavaWalker, whole: Node, body: Node, base: Expr): Expr {
  const id = walk.scoped(() => walk.declare({ name: 'anonymous', kind: 'class' }, { whole, body }));
  return walk.defineType(
    id,
    () => ({ bases: [base] }),
    () => withOwnFields(walk, () => walk.value(body)),
  );
}

function parameterType(walk: JavaWalker, node: Node): Expr {
  const rest = childOfType(node, 'variable_declarator');
  walk.value(modifiersOf(node));
  const type = walk.value(field(node, 'type') ?? rest?.previousNamedSibling);
  return walk.withDimensions(type, rest ? '[]' : field(node, 'dimensions')?.text);
}

export function bindParameter(walk: JavaWalker, node: Node): Parameter {
  const [value, rest] = [parameterType(walk, node), childOfType(node, 'variable_declarator')];
  walk.facts.bind(field(rest ?? node, 'name')?.text ?? '', value);
  return { value, parameterKind: rest ? 'rest' : 'required' };
}

const injectedIn = <Result>({ facts }: JavaWalker, member: Node, work: () => Result) =>
  isInjected(member) ? facts.injecting(work) : work();

function defineMethod(walk: JavaWalker, node: Node): void {
  const id = declare(walk, node.type.includes('constructor') ? 'constructor' : 'method', node);
  const symbol = walk.facts.symbolAt(id);
  symbol.test = annotationOf(node, /^(Parameterized|Repeated)?Test$/) !== undefined;
  symbol.entry = symbol.name === 'main' && symbol.static;
  addRoutes(walk, node, id);
  const list = field(node.type.startsWith('compact') ? node.parent?.parent : node, 'parameters');
  walk.defineFunction(id, () => {
    const generic = typeParameters(walk, node);
    walk.value(modifiersOf(node));
    walk.value(childOfType(node, 'throws'));
    const signature = {
      typeParameters: generic,
      parameters: injectedIn(walk, node, () =>
        children(list).map((parameter) => bindParameter(walk, parameter)),
      ),
      returns: walk.field(node, 'type'),
    };
    addProvider(walk, node, id, [signature.returns]);
    walk.returning(signature.returns, () => walk.field(node, 'body'));
    return signature;
  });
}

function defineFields(walk: JavaWalker, node: Node): void {
  for (const declarator of node.childrenForFieldName('declarator')) {
    const id = declare(walk, 'field', node, declarator);
    walk.fields.push({ id, declaration: node, hasInitializer: field(declarator, 'value') !== undefined });
    walk.defineValue(id, () => {
      walk.value(modifiersOf(node));
      const written = injectedIn(walk, node, () => walk.field(node, 'type'));
      const type = walk.withDimensions(written, field(declarator, 'dimensions')?.text);
      walk.expecting(type, field(declarator, 'value'));
      return type;
    });
  }
}

const dottedName = (node: Node) => childOfType(node, 'scoped_identifier', 'identifier');

function addImport(walk: JavaWalker, node: Node): void {
  const { facts } = walk;
  const name = dottedName(node);
  const names = name?.text.split('.') ?? [];
  const isWildcard = childOfType(node, 'asterisk') !== undefined;
  const target = walk.importDotted(names, isWildcard, node);
  if (isWildcard) facts.wildcard(target);
  else facts.alias(names.at(-1) ?? '', walk.recordUse('import', target, field(name, 'name')));
}

export const declarationRules: NodeRules<JavaWalker> = {
  program(walk, node) {
    const declared = childOfType(node, 'package_declaration');
    walk.facts.scopeAt(fileScope).namespace = (declared && dottedName(declared)?.text) ?? '';
    for (const child of children(node)) if (child.type !== 'package_declaration') walk.value(child);
  },
  import_declaration: addImport,
  ...forTypes('class_declaration record_declaration', (walk: JavaWalker, node: Node) =>
    defineType(walk, node, 'class'),
  ),
  ...forTypes('interface_declaration annotation_type_declaration', (walk: JavaWalker, node: Node) =>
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
