import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { arityOf, children, field, forTypes, type MaybeNode, type Need, type Rules } from '../walker';
import type { RubyWalker } from './walker';

/** In `class A::B`, `A` may be one of the modules around. */
function fullName(path: string[], written: string): string[] {
  const names = written.split('::');
  const [first = ''] = names;
  if (first === '') return names.slice(1);
  const known = names.length > 1 ? path.lastIndexOf(first) : -1;
  return [...(known < 0 ? path : path.slice(0, known)), ...names];
}

/** Each class is also a namespace, which is how its reopenings and its constants are found from other files. */
function defineType(walk: RubyWalker, node: Node): void {
  const { facts } = walk;
  const [written, body] = [field(node, 'name'), field(node, 'body')];
  const name = field(written, 'name') ?? written;
  const path = fullName(walk.place.path, written?.text ?? '');
  const home = name === written ? facts.scope : facts.newScope({ namespace: path.slice(0, -1).join('.') });
  const kind = node.type === 'class' ? 'class' : 'module';
  // A gem's own module is reopened around every file. Those openings add nothing, and would slow each lookup.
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
    facts.symbolAt(id).bases = superclass ? [facts.expr('instance', walk.used('extends', target, at))] : [];
    const namespace = path.join('.');
    const scope = facts.newScope({ parent: facts.newScope({ namespace }), owner: id, namespace });
    const place = { path, type: { id, scope }, self: facts.expr('symbol', id), locals: new Map() };
    facts.within(scope, id, () =>
      walk.at({ ...place, isSingleton: false, method: undefined }, () => walk.value(body)),
    );
  });
}

/** Binds them, and says which a caller must give. Keywords may come as one hash, so they set no limit. */
export function bindParameters(walk: RubyWalker, list: MaybeNode, first = unknown): Need[] {
  return children(list).flatMap((parameter, position): Need[] => {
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
  const { facts, place } = walk;
  const [nameNode, body, object] = [field(node, 'name'), field(node, 'body'), field(node, 'object')];
  const name = nameNode?.text ?? '';
  const isForOtherObject =
    object !== undefined && object.type !== 'self' && object.text !== place.path.at(-1);
  const type = isForOtherObject ? undefined : place.type;
  const isStatic = object !== undefined || place.isSingleton === true;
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
      : place.self;
  const method = { name, results: [] as Expr[] };
  facts.within(facts.newScope(), id, () =>
    walk.at({ self, method, locals: new Map() }, () => {
      const arity = arityOf(bindParameters(walk, field(node, 'parameters')));
      const last = walk.value(body);
      Object.assign(facts.symbolAt(id), {
        arity,
        value: facts.expr('function', walk.either([last, ...method.results])),
      });
    }),
  );
}

/** A method that `attr_reader`, `alias` or their like makes. */
export function generateMethod(walk: RubyWalker, name: string, whole: Node, at: Node, result: Expr): void {
  const { facts, place } = walk;
  const traits = { name, value: facts.expr('function', result), static: place.isSingleton, exported: true };
  if (place.type) facts.symbol({ ...traits, kind: 'method' }, { whole, name: at }, place.type.scope);
}

export function aliasMethod(walk: RubyWalker, whole: Node, [alias, original]: Node[]): void {
  const { facts, place } = walk;
  if (!alias || !original || !place.type) return;
  const self = place.isSingleton ? facts.expr('symbol', place.type.id) : facts.expr('this', place.type.scope);
  const target = walk.used('reference', facts.member(self, original.text.replace(/^:/, '')), original);
  generateMethod(walk, alias.text.replace(/^:/, ''), whole, alias, facts.expr('call', target));
}

export const definitionRules: Rules<RubyWalker> = {
  ...forTypes('class module', defineType),
  ...forTypes('method singleton_method', defineMethod),
  alias: (walk, node) => aliasMethod(walk, node, children(node)),
  singleton_class(walk, node) {
    const isOwn = field(node, 'value')?.type === 'self' && !walk.place.method;
    const walkBody = () =>
      walk.facts.within(walk.facts.newScope(), undefined, () => walk.field(node, 'body'));
    walk.at(isOwn ? { isSingleton: true } : { type: undefined, self: unknown }, walkBody);
  },
  return(walk, node) {
    const results = walk.values(node.firstNamedChild);
    if (results.length === 1) walk.place.method?.results.push(...results);
  },
  ...forTypes('body_statement parenthesized_statements begin then else', (walk: RubyWalker, node: Node) => {
    const values = walk.values(node);
    return values[children(node).findLastIndex(({ type }) => type !== 'rescue' && type !== 'ensure')];
  }),
};
