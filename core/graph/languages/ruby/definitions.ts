import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import {
  arityOf,
  children,
  field,
  forTypes,
  type MaybeNode,
  type NodeRules,
  type ParameterKind,
} from '../walker';
import type { RubyWalker } from './walker';

/** Returns the full name of a class. In `class A::B`, `A` may be one of the enclosing modules. */
function fullName(path: string[], written: string): string[] {
  const names = written.split('::');
  const [first = ''] = names;
  if (first === '') return names.slice(1);
  const known = names.length > 1 ? path.lastIndexOf(first) : -1;
  return [...(known < 0 ? path : path.slice(0, known)), ...names];
}

/**
 * Declares a class or module. It is also a namespace, through which other files find its constants and reopen
 * it.
 */
function defineType(walk: RubyWalker, node: Node): void {
  const { facts } = walk;
  const [written, body] = [field(node, 'name'), field(node, 'body')];
  const name = field(written, 'name') ?? written;
  const path = fullName(walk.context.path, written?.text ?? '');
  const home = name === written ? facts.scope : facts.newScope({ namespace: path.slice(0, -1).join('.') });
  const kind = node.type === 'class' ? 'class' : 'module';
  // A gem reopens its own module in every file. Those declarations add no members and would slow every
  // lookup.
  const fileOnly =
    kind === 'module' && !!body && children(body).every(({ type }) => /^(class|module)$/.test(type));
  const id = facts.symbol(
    { name: name?.text ?? '', kind, exported: true, fileOnly },
    { whole: node, name, body },
    home,
  );
  facts.within(facts.scope, id, () => {
    const superclass = field(node, 'superclass')?.firstNamedChild;
    const { target, at } = walk.constant(superclass);
    facts.symbolAt(id).bases = superclass
      ? [facts.expr('instance', walk.recordUse('extends', target, at))]
      : [];
    const namespace = path.join('.');
    const scope = facts.newScope({ parent: facts.newScope({ namespace }), owner: id, namespace });
    const context = { path, type: { id, scope }, self: facts.expr('symbol', id), locals: new Map() };
    facts.within(scope, id, () =>
      walk.at({ ...context, isSingleton: false, method: undefined }, () => walk.value(body)),
    );
  });
}

/**
 * Binds parameters and returns their kinds. Keyword arguments may arrive as one hash, so they count as a rest
 * parameter.
 */
export function bindParameters(walk: RubyWalker, list: MaybeNode, first = unknown): ParameterKind[] {
  return children(list).flatMap((parameter, position): ParameterKind[] => {
    const name = parameter.type === 'identifier' ? parameter : field(parameter, 'name');
    walk.field(parameter, 'value');
    if (name) walk.bindLocal(name.text, position === 0 ? first : unknown, true);
    else bindParameters(walk, parameter);
    if (parameter.type === 'block_parameter') return [];
    if (/splat|keyword|forward/.test(parameter.type)) return ['rest'];
    return [parameter.type === 'optional_parameter' ? 'optional' : 'required'];
  });
}

function defineMethod(walk: RubyWalker, node: Node): void {
  const { facts, context } = walk;
  const [nameNode, body, object] = [field(node, 'name'), field(node, 'body'), field(node, 'object')];
  const name = nameNode?.text ?? '';
  const isForOtherObject =
    object !== undefined && object.type !== 'self' && object.text !== context.path.at(-1);
  const type = isForOtherObject ? undefined : context.type;
  const isStatic = object !== undefined || context.isSingleton === true;
  const kind = !type && !object ? 'function' : name === 'initialize' ? 'constructor' : 'method';
  const id = facts.symbol(
    { name, kind, static: isStatic, exported: true, test: type && name.startsWith('test_') },
    { whole: node, name: nameNode, body },
    isForOtherObject ? facts.newScope() : type?.scope,
  );
  const self = type
    ? isStatic
      ? facts.expr('symbol', type.id)
      : facts.expr('this', type.scope)
    : object
      ? unknown
      : context.self;
  const method = { name, results: [] as Expr[] };
  facts.within(facts.newScope(), id, () =>
    walk.at({ self, method, locals: new Map() }, () => {
      const arity = arityOf(bindParameters(walk, field(node, 'parameters')));
      const last = walk.value(body);
      Object.assign(facts.symbolAt(id), {
        arity,
        value: facts.expr('function', walk.union([last, ...method.results])),
      });
    }),
  );
}

/** Declares a method that `attr_reader`, `alias` or a similar call generates. */
export function generateMethod(walk: RubyWalker, name: string, whole: Node, at: Node, result: Expr): void {
  const { facts, context } = walk;
  const traits = { name, value: facts.expr('function', result), static: context.isSingleton, exported: true };
  if (context.type) facts.symbol({ ...traits, kind: 'method' }, { whole, name: at }, context.type.scope);
}

export function aliasMethod(walk: RubyWalker, whole: Node, [alias, original]: Node[]): void {
  const { facts, context } = walk;
  if (!alias || !original || !context.type) return;
  const self = context.isSingleton
    ? facts.expr('symbol', context.type.id)
    : facts.expr('this', context.type.scope);
  const target = walk.recordUse('reference', facts.member(self, original.text.replace(/^:/, '')), original);
  generateMethod(walk, alias.text.replace(/^:/, ''), whole, alias, facts.expr('call', target));
}

export const definitionRules: NodeRules<RubyWalker> = {
  ...forTypes('class module', defineType),
  ...forTypes('method singleton_method', defineMethod),
  alias: (walk, node) => aliasMethod(walk, node, children(node)),
  singleton_class(walk, node) {
    const isOwn = field(node, 'value')?.type === 'self' && !walk.context.method;
    const walkBody = () =>
      walk.facts.within(walk.facts.newScope(), undefined, () => walk.field(node, 'body'));
    walk.at(isOwn ? { isSingleton: true } : { type: undefined, self: unknown }, walkBody);
  },
  return(walk, node) {
    const results = walk.values(node.firstNamedChild);
    if (results.length === 1) walk.context.method?.results.push(...results);
  },
  ...forTypes('body_statement parenthesized_statements begin then else', (walk: RubyWalker, node: Node) => {
    const values = walk.values(node);
    return values[children(node).findLastIndex(({ type }) => type !== 'rescue' && type !== 'ensure')];
  }),
};
