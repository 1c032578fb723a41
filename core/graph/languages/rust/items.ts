import type { Node } from 'web-tree-sitter';
import { delegateKey, type Expr, type SymbolId, type SymbolKind, unknown } from '../../facts';
import { lastName } from '../../parse/summarize';
import type { Parameter } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { plainTraits } from './built-ins';
import { attributesOf } from './imports';
import { bindPattern } from './patterns';
import { addRoutes, isHandler } from './routes';
import { boundsIn, typeParameters } from './types';
import { fieldKey, type RustWalker } from './walker';

function declare(walk: RustWalker, kind: SymbolKind, whole: Node, key?: string): SymbolId {
  const name = field(whole, 'name');
  const exported = childOfType(whole, 'visibility_modifier') !== undefined;
  const body = field(whole, 'body') ?? field(whole, 'value');
  return walk.declare({ name: name?.text ?? '', kind, exported, key }, { whole, name, body });
}

const positionalTypes = (walk: RustWalker, body: MaybeNode) =>
  body?.childrenForFieldName('type').map((type) => walk.value(type)) ?? [];

function defineType(walk: RustWalker, node: Node): void {
  const { facts } = walk;
  const kind = node.type === 'trait_item' ? 'interface' : node.type === 'enum_item' ? 'enum' : 'class';
  const body = field(node, 'body');
  const attributes = attributesOf(node);
  const derived = [...attributes.matchAll(/derive\(([^)]*)/g)].flatMap(
    ([, list]) => list?.match(/\w+(?!\w|::)/g) ?? [],
  );
  // Any other derive or attribute macro may add members to the type, and items beside it.
  const isOpen =
    derived.some((name) => !plainTraits.test(name)) ||
    /#\[(?!derive|cfg|doc|allow|warn|deny|expect|repr|serde|non_exh|must_use|deprecated|error|async_trait|rustfmt)/.test(
      attributes,
    );
  if (isOpen) walk.openScope();
  const header = () => ({
    typeParameters: typeParameters(walk, node),
    bases: [
      ...boundsIn(field(node, 'bounds')).map((bound) => walk.instance('extends', walk.named(bound))),
      ...(isOpen ? [walk.external] : []),
    ],
  });
  walk.defineType(declare(walk, kind, node), header, () => {
    if (derived.includes('Default')) facts.bind('default', facts.expr('function', walk.self));
    if (body?.type !== 'ordered_field_declaration_list') return walk.values(body);
    const types = walk.scoped(() => positionalTypes(walk, body));
    for (const [position, type] of types.entries()) facts.bind(fieldKey(`${position}`), type);
  });
}

function defineImpl(walk: RustWalker, node: Node): void {
  const { facts } = walk;
  walk.scoped(() => {
    const parameters = typeParameters(walk, node);
    const trait = field(node, 'trait');
    const bases = trait ? [walk.instance('implements', walk.named(trait))] : [];
    const type = walk.field(node, 'type');
    const written = facts.facts.expressions[type];
    const parameterFor = (argument: Expr) =>
      parameters.find(
        (parameter) => facts.facts.expressions[parameter]?.[1] === lastName(facts.facts, argument),
      ) ?? argument;
    const typeArguments = written?.[0] === 'instance' ? (written.slice(2) as Expr[]).map(parameterFor) : [];
    facts.scope = facts.newScope({ extension: { type, bases, typeArguments } });
    const first = facts.facts.symbols.length;
    walk.values(field(node, 'body'));
    const memberNamed = (name: RegExp) =>
      facts.facts.symbols.findIndex((symbol, id) => id >= first && name.test(symbol.name));
    const associated = (name: RegExp) => facts.facts.symbols[memberNamed(name)]?.value ?? unknown;
    const traitName = lastName(facts.facts, bases[0] ?? unknown);
    if (traitName === 'Deref') facts.bind(delegateKey, associated(/^Target$/));
    if (traitName === 'Index') facts.bind('[]', associated(/^Output$/));
    if (/^(?:Into)?Iterator$/.test(traitName)) bases[0] = facts.expr('list', associated(/^Item$/));
    // A web framework calls an extractor's function for each handler that takes its type.
    const extractor = /^FromRequest/.test(traitName) ? memberNamed(/^from_request/) : -1;
    if (extractor >= 0) facts.provide(lastName(facts.facts, type), type, facts.expr('symbol', extractor));
  });
}

function bindParameters(walk: RustWalker, list: MaybeNode): Parameter[] {
  return children(list).flatMap((parameter) => {
    const pattern = field(parameter, 'pattern');
    if (parameter.type !== 'parameter' || pattern?.text === 'self') return [];
    const value = walk.field(parameter, 'type');
    bindPattern(walk, pattern, value);
    return { value, parameterKind: 'required' };
  });
}

function defineFunction(walk: RustWalker, node: Node): void {
  const { owner, extension } = walk.facts.scopeAt(walk.facts.scope);
  const id = declare(walk, walk.isInType ? 'method' : 'function', node);
  const symbol = walk.facts.symbolAt(id);
  symbol.test = /#\[(\w+::)*(test|rstest|bench)\b/.test(attributesOf(node));
  symbol.hasReceiver = /^\(\s*(?:&(?:'\w+ )?)?(?:mut )?self\b/.test(field(node, 'parameters')?.text ?? '');
  // A derive macro is imported by the name that its attribute gives.
  const derived = /proc_macro_derive\((\w+)/.exec(attributesOf(node))?.[1];
  if (derived) walk.facts.alias(derived, walk.facts.expr('symbol', id));
  symbol.entry = symbol.name === 'main' && symbol.kind === 'function';
  symbol.exported ||= owner !== undefined || Boolean(extension?.bases?.length);
  const parameters = () => bindParameters(walk, field(node, 'parameters'));
  const mayBeHandler = !symbol.hasReceiver && isHandler(walk, node);
  walk.defineFunction(id, () => {
    const signature = {
      typeParameters: typeParameters(walk, node),
      parameters: mayBeHandler ? walk.facts.injecting(parameters) : parameters(),
      returns: walk.field(node, 'return_type'),
    };
    walk.returning(signature.returns, () => walk.field(node, 'body'));
    addRoutes(walk, node, id);
    return signature;
  });
}

export const itemRules: NodeRules<RustWalker> = {
  ...forTypes('struct_item union_item enum_item trait_item', defineType),
  ...forTypes('function_item function_signature_item', defineFunction),
  impl_item: defineImpl,
  field_declaration(walk, node) {
    walk.defineValue(declare(walk, 'field', node, fieldKey(field(node, 'name')?.text ?? '')), () =>
      walk.field(node, 'type'),
    );
  },
  enum_variant(walk, node) {
    const [self, body] = [walk.self, field(node, 'body')];
    walk.defineValue(declare(walk, 'field', node), () => {
      if (body?.type === 'ordered_field_declaration_list')
        return walk.facts.expr('function', self, ...positionalTypes(walk, body));
      if (!body) return self;
      walk.values(body);
      return walk.union([self, walk.facts.expr('record', walk.facts.scope)]);
    });
  },
  ...forTypes('const_item static_item', (walk: RustWalker, node: Node) =>
    walk.defineValue(declare(walk, 'variable', node), () => {
      walk.field(node, 'value');
      return walk.field(node, 'type');
    }),
  ),
  ...forTypes('type_item associated_type', (walk: RustWalker, node: Node) => {
    const id = declare(walk, 'type', node);
    walk.defineValue(id, () => {
      walk.facts.symbolAt(id).typeParameters = typeParameters(walk, node);
      const bounds = boundsIn(field(node, 'bounds')).map((bound) => walk.value(bound));
      const type = walk.field(node, 'type');
      if (walk.facts.scopeAt(walk.facts.symbolAt(id).scope).extension === undefined && type)
        walk.facts.alsoKnownAs(walk.facts.symbolAt(id).name, type);
      return type || walk.union(bounds);
    });
  }),
};
