import { posix } from 'node:path';
import type { Graph, GraphSymbol } from '../graph';
import { roleOf, roleOfSymbol } from '../queries/roles';
import { roleOfRoute } from '../queries/routes';
import { isType } from '../queries/symbols';

type Cell = string | number | boolean | undefined;

/** The rows of one node or relationship table, as CSV for the engine's `COPY`. */
export interface Table {
  name: string;
  /** The labels at the two ends of a relationship. */
  ends?: readonly [string, string];
  csv: string;
}

export const definitions = [
  `NODE TABLE Symbol(id INT64 PRIMARY KEY, name STRING, container STRING, kind STRING, path STRING,
    line INT64, endLine INT64, signature STRING, exported BOOLEAN, test BOOLEAN, role STRING)`,
  'NODE TABLE File(path STRING PRIMARY KEY, language STRING, test BOOLEAN, role STRING)',
  'NODE TABLE Module(path STRING PRIMARY KEY)',
  'NODE TABLE Route(id INT64 PRIMARY KEY, method STRING, route STRING, framework STRING, path STRING, line INT64, role STRING)',
  'REL TABLE CALLS(FROM Symbol TO Symbol, FROM File TO Symbol, line INT64, confidence STRING)',
  'REL TABLE REFERENCES(FROM Symbol TO Symbol, FROM File TO Symbol, line INT64, confidence STRING)',
  'REL TABLE EXTENDS(FROM Symbol TO Symbol)',
  'REL TABLE IMPLEMENTS(FROM Symbol TO Symbol)',
  'REL TABLE OVERRIDES(FROM Symbol TO Symbol)',
  'REL TABLE IMPORTS(FROM File TO File, line INT64)',
  'REL TABLE DEFINES(FROM File TO Symbol)',
  'REL TABLE CONTAINS(FROM Module TO File)',
  'REL TABLE DEPENDS_ON(FROM Module TO Module, imports INT64)',
  'REL TABLE HANDLED_BY(FROM Route TO Symbol)',
].map((definition) => `CREATE ${definition}`);

function table(name: string, rows: readonly Cell[][], ends?: Table['ends']): Table {
  const field = (cell: Cell) => (typeof cell === 'string' ? `"${cell.replaceAll('"', '""')}"` : (cell ?? ''));
  return { name, ends, csv: rows.map((row) => `${row.map(field).join(',')}\n`).join('') };
}

function inheritance(symbol: GraphSymbol, base: GraphSymbol): string {
  if (!isType(symbol)) return 'OVERRIDES';
  return base.kind === 'interface' && symbol.kind !== 'interface' ? 'IMPLEMENTS' : 'EXTENDS';
}

/** Converts the graph to the tables declared in `definitions`, with node tables first. */
export function tablesOf(graph: Graph): Table[] {
  const files = graph.paths().flatMap((path) => graph.file(path) ?? []);
  const symbols = graph.symbols();
  const ids = new Map(symbols.map((symbol, id) => [symbol, id]));
  const routes = graph.routes();
  const uses = files.flatMap(({ path }) => graph.usesIn(path));
  const bases = symbols.flatMap((symbol) => graph.supers(symbol).map((base) => ({ symbol, base })));
  const imports = files
    .flatMap(({ path }) => graph.importsIn(path))
    .flatMap(({ path, line, targets }) =>
      targets.filter((to) => graph.file(to)).map((to) => ({ path, to, line })),
    );
  const crossings = imports
    .map(({ path, to }) => [posix.dirname(path), posix.dirname(to)])
    .filter(([from, to]) => from !== to);

  const useTables = (name: string, kind: string) => {
    const own = uses.filter((use) => use.kind === kind && ids.has(use.to));
    const rows = own.map(({ from, path, to, line, confidence }) => [
      from ? ids.get(from) : path,
      ids.get(to),
      line,
      confidence,
    ]);
    return [
      table(
        name,
        rows.filter(([from]) => typeof from === 'number'),
        ['Symbol', 'Symbol'],
      ),
      table(
        name,
        rows.filter(([from]) => typeof from === 'string'),
        ['File', 'Symbol'],
      ),
    ];
  };

  return [
    table(
      'Symbol',
      symbols.map((symbol, id) => {
        const { name, container, kind, path, line, endLine, signature, exported, test } = symbol;
        return [
          id,
          name,
          container,
          kind,
          path,
          line,
          endLine,
          signature,
          exported,
          test,
          roleOfSymbol(graph, symbol),
        ];
      }),
    ),
    table(
      'File',
      files.map(({ path, language, test }) => [path, language, test, roleOf(graph, path)]),
    ),
    table(
      'Module',
      Array.from(new Set(files.map(({ path }) => posix.dirname(path))), (path) => [path]),
    ),
    table(
      'Route',
      routes.map((route, id) => {
        const { method, path, framework, file, line } = route;
        return [id, method, path, framework, file, line, roleOfRoute(graph, route)];
      }),
    ),
    ...useTables('CALLS', 'call'),
    ...useTables('REFERENCES', 'reference'),
    ...Array.from(
      Map.groupBy(bases, ({ symbol, base }) => inheritance(symbol, base)),
      ([name, own]) =>
        table(
          name,
          own.map(({ symbol, base }) => [ids.get(symbol), ids.get(base)]),
        ),
    ),
    table(
      'IMPORTS',
      imports.map(({ path, to, line }) => [path, to, line]),
    ),
    table(
      'DEFINES',
      symbols.map(({ path }, id) => [path, id]),
    ),
    table(
      'CONTAINS',
      files.map(({ path }) => [posix.dirname(path), path]),
    ),
    table(
      'DEPENDS_ON',
      Array.from(Map.groupBy(crossings, (pair) => pair.join('\0')).values(), (own) => [
        ...(own[0] ?? []),
        own.length,
      ]),
    ),
    table(
      'HANDLED_BY',
      routes.flatMap(({ handler }, id) => (handler ? [[id, ids.get(handler)]] : [])),
    ),
  ].filter(({ csv }) => csv !== '');
}
