import { type Expr, type SymbolId, unknown } from '../../facts';
import { lastName } from '../../parse/summarize';
import { joinRoute } from '../typed-walker';
import { prefixOf } from './mounts';
import { field, literal, property, type SyntaxNode, type Walk } from './syntax';
import { named } from './wrappers';

const verb = /^(?:Get|Post|Put|Patch|Delete|Head|Options|All|Sse)$/;

/** No value links a controller to its application, so the global namespace stands for that. */
const application = ({ facts }: Walk) => facts.expr('namespace', '');

function callIn(walk: Walk, { children: [call] }: SyntaxNode) {
  return { name: walk.text(field(call, 'function')), first: field(call, 'arguments')?.children[0] };
}

export const decoratorsOf = (node: SyntaxNode | undefined) =>
  node?.children.filter(({ type }) => type === 'decorator') ?? [];

function pathsIn(walk: Walk, node: SyntaxNode | undefined): string[] {
  if (node?.type === 'object') return pathsIn(walk, property(walk, node, 'path'));
  if (node?.type === 'array') return node.children.flatMap((item) => pathsIn(walk, item));
  return [node ? (prefixOf(walk, node) ?? `\${${walk.text(node)}}`) : ''];
}

/** Records the routes of a NestJS controller. `decorators` are the class's, and `first` is its first member's symbol. */
export function recordController(
  walk: Walk,
  decorators: readonly SyntaxNode[],
  body: SyntaxNode | undefined,
  first: SymbolId,
): void {
  const { facts } = walk;
  const controller = decorators.map((one) => callIn(walk, one)).find(({ name }) => name === 'Controller');
  if (!controller) return;
  const members = body?.children ?? [];
  for (const [index, decorator] of members.entries()) {
    const { name, first: given } = callIn(walk, decorator);
    if (decorator.type !== 'decorator' || !verb.test(name)) continue;
    const handled = walk.text(
      field(
        members.slice(index).find(({ type }) => type !== 'decorator'),
        'name',
      ),
    );
    const id = facts.facts.symbols.findIndex(
      (symbol, at) => at >= first && symbol.name === handled && symbol.kind === 'method',
    );
    const method = name === 'All' ? 'ANY' : name === 'Sse' ? 'GET' : name.toUpperCase();
    const route = {
      framework: 'NestJS',
      method,
      handler: id < 0 ? unknown : facts.expr('symbol', id),
      router: application(walk),
    };
    for (const prefix of pathsIn(walk, controller.first))
      for (const path of pathsIn(walk, given))
        facts.route({ ...route, path: joinRoute(prefix, path) }, decorator);
  }
}

export function recordGlobalPrefix(walk: Walk, node: SyntaxNode | undefined): void {
  walk.facts.mount({
    router: application(walk),
    prefix: pathsIn(walk, node)[0]?.replace(/^(?=\w)/, '/') ?? '',
  });
}

/** A token is a name, or a string. A string is recorded as a use of its text, by which the index finds the file. */
function useString(walk: Walk, token: SyntaxNode | undefined): void {
  const text = token?.type === 'string' ? token.children[0] : undefined;
  if (text) walk.facts.use('reference', walk.facts.expr('external'), text);
}

/** Records `{ provide: TOKEN, useClass: … }` and its like. `self` is the object's value. */
export function recordProvider(walk: Walk, object: SyntaxNode, self: Expr): void {
  const token = object.children.length > 1 ? property(walk, object, 'provide') : undefined;
  const key = token && ['useFactory', 'useClass', 'useExisting'].find((name) => property(walk, object, name));
  if (!key) return;
  const provider = named(walk, property(walk, object, key)) || walk.facts.member(self, key);
  useString(walk, token);
  walk.facts.provide(
    literal(walk, token) ?? lastName(walk.facts.facts, named(walk, token)),
    named(walk, token),
    provider,
  );
}

/** Walks the decorators of a parameter or a field. `@Inject(TOKEN)` names what is injected, in place of the type. */
export function walkDecorators(walk: Walk, node: SyntaxNode): boolean {
  const decorators = decoratorsOf(node);
  const injects = decorators.filter((decorator) => callIn(walk, decorator).name === 'Inject');
  for (const decorator of decorators) if (!injects.includes(decorator)) walk.value(decorator);
  for (const decorator of injects)
    walk.facts.injecting(() => [walk.value(decorator), useString(walk, callIn(walk, decorator).first)]);
  return injects.length > 0;
}
