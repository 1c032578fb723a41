import type { Node } from 'web-tree-sitter';
import type { SymbolId } from '../../facts';
import { joinRoute, type TypedWalker } from '../typed-walker';
import { field, type MaybeNode } from '../walker';
import { annotationOf, argumentsOf, nameOf, typeAround } from './annotations';

/** For each framework, the annotations that give a route's verb, its own path, and the path of its class. */
const frameworks = [
  { framework: 'Spring', verb: /^(Get|Post|Put|Patch|Delete|Request)Mapping$/, prefix: /^RequestMapping$/ },
  {
    framework: 'JAX-RS',
    verb: /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/,
    prefix: /^Path$/,
    path: /^Path$/,
  },
  { framework: 'Micronaut', verb: /^(Get|Post|Put|Patch|Delete|Head|Options)$/, prefix: /^Controller$/ },
];

/** A declarative HTTP client has the same annotations as a controller. */
const client = /^(?:FeignClient|Client|RegisterRestClient)$/;

function pathsOf(annotation: MaybeNode): string[] {
  const paths = argumentsOf(annotation, /^(value|path|uris?)$/).map(({ type, text }) =>
    type === 'string_literal' ? text.slice(1, -1) : `<${text}>`,
  );
  return paths.length > 0 ? paths : [''];
}

export function addRoutes({ facts }: TypedWalker, node: Node, id: SymbolId): void {
  for (const { framework, verb, prefix, path } of frameworks) {
    const annotation = annotationOf(node, verb);
    // Retrofit's `@GET("path")` is a client's too.
    if (!annotation || annotationOf(typeAround(node), client) || (path && field(annotation, 'arguments')))
      continue;
    const name = verb.exec(nameOf(annotation))?.[1] ?? '';
    const listed = argumentsOf(annotation, /^method$/).map(({ text }) => text.replace(/.*\./, ''));
    const methods = listed.length > 0 ? listed : [name === 'Request' ? 'ANY' : name.toUpperCase()];
    const handler = facts.expr('symbol', id);
    for (const start of pathsOf(annotationOf(typeAround(node), prefix)))
      for (const rest of pathsOf(path ? annotationOf(node, path) : annotation))
        for (const method of methods)
          facts.route({ framework, method, path: joinRoute(start, rest), handler }, annotation);
  }
}
