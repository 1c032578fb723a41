import { crc32 } from 'node:zlib';
import type { Node } from 'web-tree-sitter';
import { type Expr, type ScopeId, type SymbolId, unknown } from '../../facts';
import type { TypedWalker } from '../typed-walker';
import { children, field } from '../walker';
import { annotationOf, argumentsOf, hasModifier, modifiersOf, nameOf } from './annotations';

/** A field or a record component, from which members may be generated. */
export interface Field {
  id: SymbolId;
  declaration: Node;
  hasInitializer: boolean;
}

/** The annotations that add members that are not read here, so that no member of their class is surely missing. */
const addsOthers = /^(?:Delegate|ExtensionMethod|FieldNameConstants|UtilityClass|StandardException|WithBy)$/;
const logger = /^(?:Slf4j|XSlf4j|Log|Log4j2?|CommonsLog|JBossLog|Flogger|CustomLog)$/;

const capitalized = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);
const option = (annotation: Node | undefined, key: RegExp) =>
  argumentsOf(annotation, key)[0]?.text.replaceAll('"', '');

function bindAccessor(
  { facts }: TypedWalker,
  name: string,
  id: SymbolId,
  signature: Expr[],
  scope = facts.scope,
): void {
  const [returns = unknown, ...parameters] = signature;
  facts.bind(name, facts.expr('accessor', id, facts.expr('function', returns, ...parameters)), scope);
  facts.alsoKnownAs(name, facts.expr('symbol', id));
}

/** Binds a field's getter, setter and wither. An annotation on the field overrides one on its class. */
function addAccessors(walk: TypedWalker, type: Node, { id, declaration }: Field): void {
  const { name, value = unknown, static: isStatic } = walk.facts.symbolAt(id);
  const applied = (names: RegExp, implying = names) => {
    const onType = isStatic ? undefined : (annotationOf(type, names) ?? annotationOf(type, implying));
    const annotation = annotationOf(declaration, names) ?? onType;
    return annotation && !/\bNONE\b/.test(annotation.text) ? annotation : undefined;
  };
  const style = applied(/^Accessors$/);
  const isFluent = option(style, /^fluent$/) === 'true';
  const isChained = (option(style, /^chain$/) ?? String(isFluent)) === 'true';
  const isFlag = field(declaration, 'type')?.text === 'boolean';
  const stem = capitalized(isFlag ? name.replace(/^is(?=[A-Z])/, '') : name);
  const isWritten = (method: string, count: number) =>
    walk.facts.facts.symbols.some(
      (symbol) => symbol.scope === walk.facts.scope && symbol.name === method && symbol.arity?.max === count,
    );
  const add = (method: string, ...signature: Expr[]) =>
    isWritten(method, signature.length - 1) || bindAccessor(walk, method, id, signature);
  if (type.type === 'record_declaration' && !isStatic) add(name, value);
  if (applied(/^Getter$/, /^(?:Data|Value)$/))
    add(isFluent ? name : `${isFlag ? 'is' : 'get'}${stem}`, value);
  if (applied(/^Setter$/, /^Data$/) && !hasModifier(declaration, 'final'))
    add(isFluent ? name : `set${stem}`, isChained ? walk.self : walk.external, value);
  if (applied(/^With(?:er)?$/)) add(`with${stem}`, walk.self, value);
}

/** Binds `builder()`. A builder on a method or constructor, or one that inherits, may have other members too. */
function addBuilder(walk: TypedWalker, type: Node, fields: readonly Field[]): void {
  const { facts } = walk;
  const names = /^(?:Super)?Builder$/;
  const onMember = children(field(type, 'body')).find(
    (member) => field(member, 'parameters') && annotationOf(member, names),
  );
  const annotation = annotationOf(type, names) ?? annotationOf(onMember, names);
  if (!annotation) return;
  const scope: ScopeId = facts.newScope();
  const builder = facts.expr('record', scope);
  const className = option(annotation, /^builderClassName$/) ?? `${field(type, 'name')?.text}Builder`;
  const prefix = option(annotation, /^setterPrefix$/);
  for (const { id, declaration } of fields) {
    const { name, value = unknown } = facts.symbolAt(id);
    const singular = annotationOf(declaration, /^Singular$/);
    const others = singular
      ? [option(singular, /^value$/) ?? name.replace(/ies$/, 'y').replace(/(?:(?<=ss|x|ch|sh|us)es|s)$/, '')]
      : [];
    for (const one of new Set([name, ...others]))
      bindAccessor(walk, prefix ? prefix + capitalized(one) : one, id, [builder, value], scope);
    if (singular) bindAccessor(walk, `clear${capitalized(name)}`, id, [builder], scope);
  }
  facts.bind(option(annotation, /^buildMethodName$/) ?? 'build', facts.expr('function', walk.self), scope);
  const written = facts.scopeAt(facts.scope).bindings.find(({ name }) => name === className);
  const members = written && facts.facts.expressions[written.value];
  if (members?.[0] === 'symbol') {
    facts.wildcard(facts.expr('instance', written?.value ?? unknown), scope);
    facts.symbolAt(members[1]).bases?.push(builder);
  } else facts.alias(className, builder);
  if (nameOf(annotation) === 'SuperBuilder' && field(type, 'superclass'))
    facts.wildcard(facts.expr('call', facts.member(facts.expr('super', facts.scope), 'builder')), scope);
  if (onMember || nameOf(annotation) === 'SuperBuilder') facts.wildcard(unknown, scope);
  for (const name of [option(annotation, /^builderMethodName$/) ?? 'builder', 'toBuilder'])
    facts.bind(name, facts.expr('function', builder));
}

/** Declares a constructor at what generates it. Its signature lists the fields, so that it changes with them. */
function addConstructor(walk: TypedWalker, type: Node, at: Node, fields: readonly Field[]): void {
  const { facts } = walk;
  const name = field(type, 'name')?.text ?? '';
  const factory = option(at, /^static(?:Name|Constructor)$/);
  if (factory) facts.bind(factory, facts.expr('function', walk.self));
  const id = walk.declare({ name, kind: 'constructor', exported: true }, { whole: at });
  const list = fields.map(
    ({ id, declaration }) => `${field(declaration, 'type')?.text} ${facts.symbolAt(id).name}`,
  );
  const signature = `${name}(${list.join(', ')})`.replace(/\s+/g, ' ');
  const isOpenEnded = fields.at(-1)?.declaration.type === 'spread_parameter';
  Object.assign(facts.symbolAt(id), {
    signature,
    signatureHash: crc32(signature),
    arity: { min: fields.length - Number(isOpenEnded), max: isOpenEnded ? null : fields.length },
    value: facts.expr('function', unknown, ...fields.map(({ id }) => facts.symbolAt(id).value ?? unknown)),
  });
}

function addConstructors(walk: TypedWalker, type: Node, fields: readonly Field[]): void {
  const written = walk.facts.facts.symbols.filter(
    ({ scope, kind }) => scope === walk.facts.scope && kind === 'constructor',
  );
  const components = field(type, 'parameters');
  if (components && !written.some(({ arity }) => arity?.max === fields.length))
    addConstructor(walk, type, components, fields);
  const isValue = annotationOf(type, /^Value$/) !== undefined;
  const isFinal = ({ declaration }: Field) =>
    hasModifier(declaration, 'final') ||
    isValue ||
    /makeFinal\s*=\s*true/.test(modifiersOf(type)?.text ?? '');
  const all = fields.filter(
    (one) => !(isFinal(one) && one.hasInitializer) || annotationOf(one.declaration, /^Default$/),
  );
  const required = all.filter(
    (one) => !one.hasInitializer && (isFinal(one) || annotationOf(one.declaration, /^NonNull$/)),
  );
  const lists: Record<string, readonly Field[]> = {
    NoArgsConstructor: [],
    RequiredArgsConstructor: required,
    AllArgsConstructor: all,
  };
  const annotations = children(modifiersOf(type)).filter((annotation) =>
    Object.hasOwn(lists, nameOf(annotation)),
  );
  for (const annotation of annotations)
    addConstructor(walk, type, annotation, lists[nameOf(annotation)] ?? []);
  if (components || annotations.length + written.length > 0) return;
  const implied = annotationOf(type, /^(?:Value|Builder)$/) ?? annotationOf(type, /^Data$/);
  if (implied) addConstructor(walk, type, implied, nameOf(implied) === 'Data' ? required : all);
}

/** Binds the members that the compiler or Lombok adds to a type. The current scope is the type's body. */
export function addGeneratedMembers(
  walk: TypedWalker,
  type: Node,
  id: SymbolId,
  fields: readonly Field[],
): void {
  const { facts } = walk;
  if (type.type === 'enum_declaration') {
    facts.bind('values', facts.expr('function', facts.expr('list', walk.self)));
    facts.bind('valueOf', facts.expr('function', walk.self));
  }
  if (type.type !== 'record_declaration' && !facts.source.includes('lombok')) return;
  const own = fields.filter((one) => !facts.symbolAt(one.id).static);
  for (const one of fields) addAccessors(walk, type, one);
  addBuilder(walk, type, own);
  addConstructors(walk, type, own);
  if (annotationOf(type, logger)) facts.bind('log', walk.external);
  const declarations = [type, ...fields.map(({ declaration }) => declaration)];
  if (
    declarations.some(
      (one) => annotationOf(one, addsOthers) || option(annotationOf(one, /^Accessors$/), /^prefix$/),
    )
  )
    facts.symbolAt(id).bases?.push(unknown);
}
