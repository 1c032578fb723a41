import type { Node } from 'web-tree-sitter';
import { type Expr, type SymbolId, type SymbolKind, unknown } from '../../facts';
import { arityOf, children, field, type MaybeNode, type NodeRules, type ParameterKind } from '../walker';
import { annotated, withMethods } from './annotations';
import { fixtureValue } from './fixtures';
import { decoratorRoute } from './routes';
import { type Frame, lastName, type PythonWalker } from './walker';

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
      walk.value(fallback);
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
        value,
        isAnnotated: !!type,
      };
    });
}

function kindOf(name: string, isMethod: boolean, decorators: string[]): SymbolKind {
  if (!isMethod) return 'function';
  if (decorators.some((decorator) => /property$|^(setter|deleter)$/.test(decorator))) return 'field';
  return name === '__init__' ? 'constructor' : 'method';
}

function inferredResult(walk: PythonWalker, { results, yields }: Frame): Expr {
  return yields.length > 0 ? walk.facts.expr('list', walk.union(yields)) : walk.union(results);
}

function defineFunction(walk: PythonWalker, node: Node, whole: Node, decorators: string[]): SymbolId {
  const { facts, frame: outer, inClass } = walk;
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
    const parameters = readParameters(walk, field(node, 'parameters'));
    const hasReceiver =
      inClass && !decorators.includes('staticmethod') && parameters[0]?.parameterKind === 'required';
    const self = hasReceiver ? parameters.shift() : undefined;
    const fixedNames = new Set(parameters.filter((one) => one.isAnnotated).map((one) => one.name));
    const receiver = self ? { name: self.name, scope: around } : outer.receiver;
    walk.frame = { scope: facts.newScope(), results: [], yields: [], fixedNames, receiver };
    const returnType = field(node, 'return_type');
    const declared = returnType && annotated(walk, returnType);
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
  });
  walk.frame = outer;
  return id;
}

function readBase(walk: PythonWalker, node: Node): Expr[] {
  const head = node.type === 'subscript' ? field(node, 'value') : node;
  if (node.type === 'keyword_argument' || /^(object|ABC|Generic|Protocol)$/.test(lastName(head))) {
    walk.value(node);
    return [];
  }
  const { target, at } = walk.target(head);
  const typeArguments = node.childrenForFieldName('subscript').map((argument) => annotated(walk, argument));
  return [walk.facts.expr('instance', walk.recordUse('extends', target, at), ...typeArguments)];
}

function defineClass(walk: PythonWalker, node: Node, whole: Node): SymbolId {
  const { facts } = walk;
  const [nameNode, body] = [field(node, 'name'), field(node, 'body')];
  const name = nameNode?.text ?? '';
  const id = facts.symbol(
    { name, kind: 'class', exported: !name.startsWith('_') },
    { whole, name: nameNode, body },
    walk.declarationScope,
  );
  facts.symbolAt(id).bases = facts.within(facts.scope, id, () =>
    children(field(node, 'superclasses')).flatMap((base) => readBase(walk, base)),
  );
  facts.within(facts.newScope({ owner: id }), id, () => walk.value(body));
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
      ? defineClass(walk, node, whole)
      : defineFunction(walk, node, whole, decorators.map(lastName));
  walk.facts.within(walk.facts.scope, id, () => {
    for (const decorator of decorators) {
      const { target, at } = walk.target(decorator);
      walk.recordUse('call', target, at);
      decoratorRoute(walk, decorator, id);
    }
  });
}

export const definitionRules: NodeRules<PythonWalker> = {
  function_definition: (walk, node) => void defineFunction(walk, node, node, []),
  class_definition: (walk, node) => void defineClass(walk, node, node),
  decorated_definition: defineDecorated,
  lambda(walk, node) {
    const parameters = readParameters(walk, field(node, 'parameters'));
    return walk.facts.within(walk.facts.newScope(), undefined, () => {
      for (const { name } of parameters) walk.facts.bind(name, unknown);
      return walk.facts.expr('function', walk.field(node, 'body'));
    });
  },
};
