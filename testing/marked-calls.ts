import { graphOf } from './graph';

const mark = /\/\/ -> ?(.*)$/;

/**
 * Lines of source end in `// -> A.b C.d?` to say what they call, with `?` where that is only possible.
 * Gives what the marks say and what the graph says, each by place.
 */
export async function markedCalls(texts: Record<string, string>) {
  const graph = await graphOf(texts);
  const marked: Record<string, string> = {};
  const found: Record<string, string> = {};
  for (const [path, text] of Object.entries(texts)) {
    for (const [index, source] of text.split('\n').entries()) {
      const expected = mark.exec(source)?.[1];
      if (expected === undefined) continue;
      const place = `${path}:${index + 1}`;
      marked[place] = expected;
      found[place] = graph
        .usesIn(path)
        .filter(({ kind, line }) => kind === 'call' && line === index + 1)
        .map(
          ({ to, confidence }) => `${to.id.slice(to.path.length + 1)}${confidence === 'possible' ? '?' : ''}`,
        )
        .join(' ');
    }
  }
  const routes = graph
    .routes()
    .map(({ method, path, handler }) => `${method} ${path} ${handler?.name ?? '-'}`);
  return { graph, marked, found, routes };
}
