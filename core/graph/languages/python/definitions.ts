import type { Node } from 'web-tree-sitter';
import {
  callKey,
  type Expr,
  fileScope,
  type SymbolFact,
  type SymbolId,
  type SymbolKind,
  unknown,
} from '../../facts';
import { arityOf, children, field, type MaybeNode, type NodeRules, type ParameterKind } from '../walker';
import { annotated, withMethods } from './annotations';
import { fixtureValue } from './fixtures';
import { decoratorRoute } from './routes';
import { type Frame, lastName, type PythonWalker } from './walker';
import { injectedBy } from './wrappers';

interface Parameter {
  name: string;
  parameterKind: ParameterKind;
  value: Expr;
  isAnnotated: boolean;
}

/** Reads a function's parameters. Their annotations and defaults are evaluated in the enclosing scope. */
function readParameters(walk: PythonWalker, list: MaybeNode): Parameter[] {
  return children(list)
    .filter((node) => !node.type.endsWith('separator'))
    .map((node) => {
      const name = node.type === 'identifier' ? node : (field(node, 'name') ?? node.firstNamedChild);
      const [type, fallback] = [field(node, 'type'), field(node, 'value')];
      const value = annotated(walk, type);
      const given = walk.value(fallback);
      if (node.text.startsWith('*'))
        return {
          name: name?.text.replaceAll('*', '') ?? '',
          parameterKind: 'rest',
          value: walk.facts.expr('list', value),
          isAnnotated: true,
        };
      return {
        name: name?.text ?? '',
        parameterKind: fallback ? 'optional' : 'required',
        value: !type && injectedBy(fallback) ? given : value,
        isAnnotated: !!type,
      };
    });
}

function kindOf(name: string, isMethod: boolean, decorators: string[]): SymbolKind {
  if (!isMethod) return 'function';
  if (decorators.some((decorator) => /[pP]roperty$|^(setter|deleter|reify)$/.test(decorator))) return 'field';
  return name === '__init__' ? 'constructor' : 'method';
}

function inferredResult(walk: PythonWalker, { results, yields }: Frame): Expr {
  return yields.length > 0 ? walk.facts.expr('list', walk.union(yields)) : walk.union(results);
}

/** Records what a special method makes of its class: one that can be called, indexed or iterated, or has any member. */
function addProtocol(
  { facts }: PythonWalker,
  owner: SymbolId,
  { name, scope, value = unknown }: SymbolFact,
  result: Expr,
): void {
  if (name === '__call__') facts.bind(callKey, value, scope);
  else if (name === '__getitem__' || name === '__next__') facts.bind('[]', result, scope);
  else if (name === '__iter__' || name === '__aiter__')
    facts.bind('[]', facts.expr('element', result), scope);
  else if (/^__get(?:attr|attribute)?__$/.test(name)) facts.symbolAt(owner).bases?.push(unknown);
}

function defineFunction(walk: PythonWalker, node: Node, whole: Node, decorators: string[]): SymbolId {
  const { facts, frame: outer, inClass, typeParameters } = walk;
  const [nameNode, body] = [field(node, 'name'), field(node, 'body')];
  const name = nameNode?.text ?? '';
  const kind = kindOf(name, inClass, decorators);
  const isFixture = decorators.includes('fixture');
  const around = facts.scope;
  const owner = facts.scopeAt(around).owner;
  const id = facts.symbol(
    {
      name,
      kind,
      exported: !/^_(?!_.*__$)/.test(name),
      declarationOnly: decorators.some((decorator) => /^(overload|setter|deleter)$/.test(decorator)),
      test: /^test(_|[A-Z]|$)/.test(name) && (!inClass || /Test/.test(facts.symbolAt(owner ?? 0).name)),
      entry: decorators.some((decorator) => decorator === 'command' || decorator === 'group'),
    },
    { whole, name: nameNode, body },
    walk.declarationScope,
  );
  const symbol = facts.symbolAt(id);
  facts.within(around, id, () => {
    const parameters = walk.readGeneric(id, node, () => readParameters(walk, field(node, 'parameters')));
    const hasReceiver =
      inClass && !decorators.includes('staticmethod') && parameters[0]?.parameterKind === 'required';
    const self = hasReceiver ? parameters.shift() : undefined;
    const fixedNames = new Set(parameters.filter((one) => one.isAnnotated).map((one) => one.name));
    const receiver = self ? { name: self.name, scope: around } : outer.receiver;
    walk.frame = { scope: facts.newScope(), results: [], yields: [], fixedNames, receiver };
    const returnType = field(node, 'return_type');
    // `def copy(self: T) -> T` is the older way to write `Self`.
    const returnsSelf = self && returnType && walk.typeParameter(returnType.text) === self.value;
    const declared = returnsSelf ? facts.expr('this', around) : returnType && annotated(walk, returnType);
    facts.within(walk.frame.scope, id, () => {
      const takesClass = decorators.includes('classmethod') || name === '__new__';
      if (self && owner !== undefined)
        facts.bind(self.name, takesClass ? facts.expr('symbol', owner) : facts.expr('this', around));
      for (const { name, value, parameterKind, isAnnotated } of parameters) {
        const isInjected = (symbol.test || isFixture) && parameterKind === 'required' && !isAnnotated;
        facts.bind(name, isInjected ? fixtureValue(walk, name, whole) : value);
      }
      walk.value(body);
    });
    let result = declared ?? inferredResult(walk, walk.frame);
    if (isFixture && walk.frame.yields.length > 0) result = facts.expr('element', result);
    if (decorators.some((decorator) => decorator.endsWith('contextmanager'))) {
      const entered = facts.expr('element', result);
      result = withMethods(walk, { __enter__: entered, __aenter__: entered });
    }
    if (kind === 'field') symbol.value = result;
    else {
      symbol.value = facts.expr('function', result, ...parameters.map((one) => one.value));
      symbol.arity = arityOf(parameters.map((one) => one.parameterKind));
    }
    if (owner !== undefined) addProtocol(walk, owner, symbol, result);
    else if (name === '__getattr__' && around === fileScope) facts.wildcard(unknown);
  });
  Object.assign(walk, { frame: outer, typeParameters });
  return id;
}

function readBase(walk: PythonWalker, node: Node): Expr[] {
  const head = node.type === 'subscript' ? field(node, 'value') : node;
  if (node.type === 'keyword_argument' || /^(object|ABC|Generic|Protocol)$/.test(lastName(head))) {
    if (node.type === 'subscript') annotated(walk, node);
    else walk.value(node);
    return [];
  }
  const { target, at } = walk.target(head);
  const typeArguments = node.childrenForFieldName('subscript').map((argument) => annotated(walk, argument));
  return [walk.facts.expr('instance', walk.recordUse('extends', target, at), ...typeArguments)];
}

/** The decorators that add only special methods to a class. */
const plainDecorator =
  /^(?:dataclass|define|frozen|mutable|s|attrs|final|total_ordering|runtime_checkable|unique)$/;

/** Checks whether a class may get members in a way that cannot be followed. */
const isOpen = (node: Node, decorators: string[]) =>
  decorators.some((decorator) => !plainDecorator.test(decorator)) ||
  /metaclass\s*=\s*(?!(?:abc\.)?ABCMeta)\w/.test(field(node, 'superclasses')?.text ?? '') ||
  /setattr(?:__)?\((?:self|cls)\b|\bself\.__dict__(?:\.update|\[|\s*=)|\bvars\(self\)/.test(node.text);

function defineClass(walk: PythonWalker, node: Node, whole: Node, decorators: string[] = []): SymbolId {
  const { facts, typeParameters } = walk;
  const [nameNode, body] = [field(node, 'name'), field(node, 'body')];
  const name = nameNode?.text ?? '';
  const id = facts.symbol(
    { name, kind: 'class', exported: !name.startsWith('_') },
    { whole, name: nameNode, body },
    walk.declarationScope,
  );
  const written = children(field(node, 'superclasses'));
  const bases = facts.within(facts.scope, id, () =>
    walk.readGeneric(id, node, () => {
      // `Generic[…]` gives the order of the type parameters, wherever it stands.
      const generic = written.find((base) => /^(Generic|Protocol)$/.test(lastName(base)));
      for (const parameter of generic?.childrenForFieldName('subscript') ?? [])
        walk.typeParameter(parameter.text);
      return written.flatMap((base) => readBase(walk, base));
    }),
  );
  facts.symbolAt(id).bases = isOpen(node, decorators) ? [...bases, unknown] : bases;
  facts.within(facts.newScope({ owner: id }), id, () => walk.value(body));
  walk.typeParameters = typeParameters;
  return id;
}

function defineDecorated(walk: PythonWalker, whole: Node): void {
  const node = field(whole, 'definition');
  if (!node) return;
  const decorators = children(whole).flatMap(
    (child) => (child.type === 'decorator' && child.firstNamedChild) || [],
  );
  const id =
    node.type === 'class_definition'
      ? defineClass(walk, node, whole, decorators.map(lastName))
      : defineFunction(walk, node, whole, decorators.map(lastName));
  walk.facts.within(walk.facts.scope, id, () => {
    for (const decorator of decorators) {
      const { target, at } = walk.target(decorator);
      walk.recordUse('call', target, at);
      decoratorRoute(walk, decorator, id);
      const symbol = walk.facts.symbolAt(id);
      if (symbol.kind === 'function')
        symbol.decorated ??= walk.facts.expr('call', target, symbol.value ?? unknown);
    }
  });
}

export const definitionRules: NodeRules<PythonWalker> = {
  function_definition: (walk, node) => void defineFunction(walk, node, node, []),
  class_definition: (walk, node) => void defineClass(walk, node, node),
  decorated_definition: defineDecorated,
  lambda(walk, node) {
    const { expected } = walk;
    const parameters = readParameters(walk, field(node, 'parameters'));
    walk.expected = unknown;
    return walk.facts.within(walk.facts.newScope(), undefined, () => {
      for (const [position, { name }] of parameters.entries())
        walk.facts.bind(name, expected && walk.facts.expr('parameter', expected, position));
      return walk.facts.expr('function', walk.field(node, 'body'));
    });
  },
};
