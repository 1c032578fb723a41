import type { Node } from 'web-tree-sitter';
import type { Expr, SymbolId } from '../../facts';
import { lastName } from '../../parse/summarize';
import type { TypedWalker } from '../typed-walker';
import { annotationOf, hasModifier, typeAround } from './annotations';

const component =
  /^(?:Component|Service|Repository|(?:Rest)?Controller(?:Advice)?|Configuration|SpringBootApplication|Singleton|Prototype|Factory|Named|Dependent|Stateless|Path|(?:Application|Request|Session)Scoped)$/;
const injection = /^(?:Autowired|Inject|Resource|EJB)$/;

/** JAX-RS also has a `@Produces`, which names media types and so has arguments. */
function isFactory(method: Node): boolean {
  const annotation = annotationOf(method, /^(?:Bean|Produces|Provides|Singleton|Prototype)$/);
  return annotation !== undefined && !/Produces\s*\(/.test(annotation.text);
}

/** Checks whether Spring, CDI, Micronaut or Guice supplies a field's value or a method's arguments. */
export function isInjected(member: Node): boolean {
  if (annotationOf(member, injection) || isFactory(member)) return true;
  const type = typeAround(member);
  if (member.type === 'constructor_declaration') return annotationOf(type, component) !== undefined;
  if (member.type !== 'field_declaration' || hasModifier(member, 'static') || member.text.includes('='))
    return false;
  return Boolean(annotationOf(type, component) && annotationOf(type, /^(?:Required|All)ArgsConstructor$/));
}

/** Records what a declaration provides: a factory method its result, and a component its bases. */
export function addProvider({ facts }: TypedWalker, node: Node, id: SymbolId, types: readonly Expr[]): void {
  if (!(node.type === 'method_declaration' ? isFactory(node) : annotationOf(node, component))) return;
  for (const type of types) facts.provide(lastName(facts.facts, type), type, facts.expr('symbol', id));
}
