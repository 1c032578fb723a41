import type { Node } from 'web-tree-sitter';
import type { SymbolSpans } from '../../fact-builder';
import { type Expr, fileScope, type SymbolId, type SymbolKind, unknown } from '../../facts';
import type { InferringWalker } from '../inferring-walker';
import type { Parameter } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { overloadKey, trailingLabel } from './calls';
import { bindPattern, splitAtCommas } from './patterns';
import { isType, nameOf, typeIn, typeName, typeParameters } from './types';

const modifiersOf = (node: Node) => children(childOfType(node, 'modifiers')).map(({ text }) => text);

function declare(
  walk: InferringWalker,
  kind: SymbolKind,
  name: string,
  node: Node,
  spans: Partial<SymbolSpans>,
) {
  const { facts } = walk;
  const modifiers = modifiersOf(node);
  const isPrivate = modifiers.includes('private') || modifiers.includes('fileprivate');
  const isStatic =
    modifiers.includes('static') || modifiers.includes('class') || node.firstChild?.type === 'class';
  const traits = {
    exported: !isPrivate,
    fileOnly: (isPrivate && facts.scope === fileScope) || undefined,
    static: (isStatic && node.type !== 'class_declaration') || undefined,
    extensionMethod: facts.scopeAt(facts.scope).extension ? true : undefined,
    entry:
      modifiers.some((text) => /^@(?:main|UIApplicationMain|NSApplicationMain)$/.test(text)) || undefined,
    test: modifiers.some((text) => /^@Test\b/.test(text)) || undefined,
  };
  return facts.symbol({ name, kind, ...traits }, { whole: node, ...spans });
}

function basesOf(walk: InferringWalker, node: Node, kind: string | undefined): Expr[] {
  const specifiers = children(node).filter(({ type }) => type === 'inheritance_specifier');
  return specifiers.map((specifier, position) => {
    const type = typeIn(specifier);
    const isParent = kind === 'protocol' || (kind === 'class' && position === 0);
    if (type?.type !== 'user_type') return walk.value(type);
    return walk.instance(isParent ? 'extends' : 'implements', typeName(walk, type));
  });
}

function defineType(walk: InferringWalker, node: Node): void {
  const { facts } = walk;
  const [keyword, name, body] = [
    field(node, 'declaration_kind')?.text,
    field(node, 'name'),
    field(node, 'body'),
  ];
  if (keyword === 'extension') {
    const extension = { type: walk.value(name), bases: basesOf(walk, node, keyword) };
    facts.within(facts.newScope({ extension }), undefined, () => walk.values(body));
    return;
  }
  const kind = keyword === 'protocol' ? 'interface' : keyword === 'enum' ? 'enum' : 'class';
  const header = () => {
    walk.value(childOfType(node, 'modifiers'));
    return { typeParameters: typeParameters(walk, node), bases: basesOf(walk, node, keyword) };
  };
  walk.defineType(declare(walk, kind, nameOf(name), node, { name, body }), header, () => walk.values(body));
}

/** Matches a parameter that takes a closure, whose type may be an alias from another file. */
const closureType = /->|@escaping|(?:Handler|Closure|Block|Callback)\??$/;

/** Binds a function's parameters. A default value is a sibling that follows its parameter. */
function bindParameters(
  walk: InferringWalker,
  node: Node,
): (Parameter & { label: string; isClosure: boolean })[] {
  return children(node)
    .filter(({ type }) => type === 'parameter')
    .map((parameter) => {
      const names = children(parameter).filter(({ type }) => type === 'simple_identifier');
      const value = walk.value(typeIn(parameter));
      const [isRest, hasDefault] = [parameter.lastChild?.type === '...', parameter.nextSibling?.type === '='];
      if (hasDefault) walk.expecting(value, parameter.nextSibling?.nextSibling);
      walk.facts.bind(nameOf(names.at(-1)), isRest ? walk.facts.expr('list', value) : value);
      const parameterKind = isRest ? 'rest' : hasDefault ? 'optional' : 'required';
      return {
        value: isRest ? walk.facts.expr('list', value) : value,
        parameterKind,
        label: nameOf(names[0]),
        isClosure: closureType.test(parameter.text),
      };
    });
}

/** Binds a function under the labels that a call of it can start and end with. `''` stands for a call with no argument. */
function bindOverload(
  walk: InferringWalker,
  id: SymbolId,
  name: string,
  parameters: ReturnType<typeof bindParameters>,
) {
  const firstRequired = parameters.findIndex(({ parameterKind }) => parameterKind === 'required');
  const labels = parameters.map(({ label }) => label);
  const holder = walk.holderOf(name, walk.facts.expr('symbol', id));
  const starts = firstRequired < 0 ? labels : labels.slice(0, firstRequired + 1);
  const required = parameters.filter(({ parameterKind }) => parameterKind === 'required');
  const keys = [
    ...starts.flatMap((first, position) => [
      first,
      ...labels.slice(position + 1).map((last) => `${first},${last}`),
    ]),
    ...(required.length === 0 ? [''] : []),
    ...(parameters.some(({ isClosure }) => isClosure) && required.every(({ isClosure }) => isClosure)
      ? [trailingLabel]
      : []),
  ];
  for (const key of new Set(keys)) walk.facts.bind(overloadKey(name, key), holder);
}

/** Returns the name of the type whose body or extension is being walked. */
function ownerName(node: Node): string {
  const name = field(node.parent?.parent, 'name');
  return nameOf(children(name).findLast(({ type }) => type === 'type_identifier') ?? name);
}

function defineFunction(walk: InferringWalker, node: Node): void {
  const keyword = node.type.replace('_declaration', '');
  const name = keyword.endsWith('function')
    ? field(node, 'name')
    : node.children.find(({ type }) => type === keyword);
  const body = field(node, 'body') ?? childOfType(node, 'computed_property');
  const kind = keyword === 'init' ? 'constructor' : walk.isInType ? 'method' : 'function';
  const id = declare(walk, kind, nameOf(name), node, { name, body });
  walk.facts.symbolAt(id).declarationOnly = body ? undefined : true;
  let parameters: ReturnType<typeof bindParameters> = [];
  walk.defineFunction(id, () => {
    walk.value(childOfType(node, 'modifiers'));
    const generic = typeParameters(walk, node);
    parameters = bindParameters(walk, node);
    const written = typeIn(node);
    const returns = written ? walk.value(written) : walk.external;
    walk.expecting(returns, body);
    return { typeParameters: generic, parameters, returns };
  });
  bindOverload(walk, id, nameOf(name), parameters);
  if (keyword === 'init') bindOverload(walk, id, ownerName(node), parameters);
}

/** Walks the type, the value and the accessors of one variable, and returns its type. */
function walkVariable(walk: InferringWalker, parts: readonly Node[]): Expr {
  const [annotation, initial] = [parts.find(({ type }) => type === 'type_annotation'), initializerIn(parts)];
  const declared = annotation && walk.value(annotation);
  const value = walk.expecting(declared ?? unknown, initial);
  const accessors = parts.find(isAccessors);
  if (accessors)
    walk.scoped(() => {
      for (const name of ['newValue', 'oldValue']) walk.facts.bind(name, declared ?? value);
      walk.expecting(declared ?? unknown, accessors);
    });
  return declared ?? value;
}

const isAccessors = ({ type }: Node) => type === 'computed_property' || type === 'willset_didset_block';

function initializerIn(parts: readonly Node[]): MaybeNode {
  const equals = parts.findIndex(({ type }) => type === '=');
  return equals < 0 ? undefined : parts[equals + 1];
}

/** Returns the span of one of a declaration's comma-separated parts. The first includes the keywords. */
const spanOf = (parts: readonly Node[]) => ({
  startIndex: parts[0]?.startIndex ?? 0,
  endIndex: parts.at(-1)?.endIndex ?? 0,
});

function defineVariables(walk: InferringWalker, node: Node): void {
  for (const parts of splitAtCommas(node.children)) {
    const pattern = parts.find(({ type }) => type === 'pattern');
    const name = childOfType(pattern, 'simple_identifier');
    if (!name || (!walk.isInType && walk.facts.scope !== fileScope)) {
      bindPattern(walk, pattern?.children ?? [], walkVariable(walk, parts), true);
      continue;
    }
    const spans = { whole: spanOf(parts), name, body: initializerIn(parts) ?? parts.find(isAccessors) };
    walk.defineValue(declare(walk, walk.isInType ? 'field' : 'variable', nameOf(name), node, spans), () => {
      walk.value(parts.find(({ type }) => type === 'modifiers'));
      return walkVariable(walk, parts);
    });
  }
}

function defineCases(walk: InferringWalker, node: Node): void {
  const { self } = walk;
  for (const parts of splitAtCommas(node.children)) {
    const name = parts.find(({ type }) => type === 'simple_identifier');
    const payload = parts.find(({ type }) => type === 'enum_type_parameters');
    const spans = { whole: spanOf(parts), name, body: initializerIn(parts) };
    walk.defineValue(declare(walk, 'field', nameOf(name), node, spans), () => {
      const types = children(payload).filter(isType);
      return payload ? walk.facts.expr('function', self, ...types.map((type) => walk.value(type))) : self;
    });
  }
}

export const declarationRules: NodeRules<InferringWalker> = {
  import_declaration(walk, node) {
    walk.facts.import(nameOf(childOfType(node, 'identifier')?.firstNamedChild), node);
  },
  ...forTypes('class_declaration protocol_declaration', defineType),
  ...forTypes(
    'function_declaration protocol_function_declaration init_declaration deinit_declaration subscript_declaration',
    defineFunction,
  ),
  ...forTypes('property_declaration protocol_property_declaration', defineVariables),
  enum_entry: defineCases,
  ...forTypes('computed_setter willset_clause didset_clause', (walk: InferringWalker, node: Node) => {
    const [name, value] = [childOfType(node, 'simple_identifier'), walk.lookUp('newValue')];
    walk.scoped(() => {
      if (name) walk.facts.bind(nameOf(name), value);
      walk.value(childOfType(node, 'statements'));
    });
  }),
  ...forTypes('typealias_declaration associatedtype_declaration', (walk: InferringWalker, node: Node) => {
    const [name, body] = [childOfType(node, 'type_identifier'), typeIn(node)];
    const id = declare(walk, 'type', nameOf(name), node, { name, body });
    walk.defineValue(id, () => {
      walk.facts.symbolAt(id).typeParameters = typeParameters(walk, node);
      const type = walk.value(body);
      walk.facts.alsoKnownAs(nameOf(name), type);
      return type;
    });
  }),
};
