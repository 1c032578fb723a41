// Judges `tested` against a real coverage run: `npm run bench -- tested --repo PATH --coverage REPORT`.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type LineCoverage, parseReport } from '../../../core/graph/coverage/formats';
import { locateFiles } from '../../../core/graph/coverage/locate';
import type { GraphSymbol } from '../../../core/graph/graph';
import { findReasonsToDoubt } from '../../../core/graph/queries/gaps';
import { roleOfSymbol } from '../../../core/graph/queries/roles';
import { isCallable } from '../../../core/graph/queries/symbols';
import { findTests } from '../../../core/graph/queries/tested';
import { english } from '../../../core/schemas/message';
import { openRepository } from '../../../core/settings/trust';
import { queryContext } from '../../../testing/graph';
import type { Benchmark } from '../benchmark';
import { cloneOf } from './project';

/**
 * Whether any line of a function's body ran, or `undefined` if the report cannot tell. Outside Go, defining a
 * function counts as running its first line, and with braces its last.
 */
function bodyRan({ path, line, endLine }: GraphSymbol, lines: LineCoverage | undefined): boolean | undefined {
  const [first, last] = path.endsWith('.go')
    ? [line, endLine]
    : [line + 1, path.endsWith('.py') ? endLine : endLine - 1];
  const known = [...(lines ?? [])].filter(([number]) => first <= number && number <= last);
  return known.length > 0 ? known.some(([, ran]) => ran) : undefined;
}

export const testedAgainstCoverage: Benchmark = async function* (sandbox, { repo, coverage, mistakes }) {
  if (!repo || !coverage) return console.log('tested: skipped, since it needs --repo and --coverage');
  const context = queryContext(await openRepository(cloneOf(sandbox, repo).root));
  const graph = await context.graph();
  const report = parseReport(readFileSync(coverage));
  const located = locateFiles(report, '', { root: resolve(repo), paths: new Set(graph.paths()) });
  const linesByPath = new Map(Array.from(located, ([named, path]) => [path, report.files.get(named)]));
  const judged = graph
    .symbols()
    .filter(
      (symbol) =>
        (isCallable(symbol) || /\bdef /.test(symbol.signature)) && roleOfSymbol(graph, symbol) === 'product',
    )
    .map((symbol) => ({ symbol, ran: bodyRan(symbol, linesByPath.get(symbol.path)) }))
    .filter(({ ran }) => ran !== undefined);
  if (judged.length === 0) throw new Error('The report covers no function of this repository.');

  const start = performance.now();
  const answers = judged.map((one) => ({ ...one, ...findTests(graph, one.symbol) }));
  const ms = performance.now() - start;
  const { yes = [], no = [], unknown = [] } = Object.groupBy(answers, ({ tested }) => tested);
  const doubted = await findReasonsToDoubt(
    context,
    { graph, source: 'working' },
    no.map(({ symbol }) => symbol),
  );
  const certain = yes.filter(({ tests }) => tests[0]?.confidence === 'certain');
  const share = (name: string, part: number, whole: number) => ({
    name: `${name} (${part} of ${whole})`,
    value: whole && (100 * part) / whole,
    unit: '%',
  });
  const countRan = (some: typeof answers) => some.filter(({ ran }) => ran).length;
  yield share('Functions that ran', countRan(answers), answers.length);
  yield { ...share('no, but it ran', countRan(no), no.length), max: 2 };
  yield { ...share('unknown', unknown.length, answers.length), max: 20 };
  yield {
    ...share(
      'unknown, with the files that the graph does not read',
      unknown.length + doubted.size,
      answers.length,
    ),
    max: 20,
  };
  yield share('yes, but it did not run', yes.length - countRan(yes), yes.length);
  yield share(
    'yes by certain uses alone, but it did not run',
    certain.length - countRan(certain),
    certain.length,
  );
  yield { name: 'Time for each function', value: ms / answers.length };

  const rows = answers
    .filter(({ tested, ran }) => tested !== (ran ? 'yes' : 'no'))
    .map(({ symbol, tested, ran, why, tests: [first] }) =>
      [tested, ran ? 'ran' : 'idle', symbol.id, symbol.line, why ? english(why) : JSON.stringify(first)].join(
        '\t',
      ),
    );
  if (mistakes) writeFileSync(mistakes, rows.sort().join('\n'));
};
