import type { Risk } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { dependenciesOf, shortestImportChain } from '../queries/cycles';
import { uniqueBy } from '../queries/results';
import type { Compared } from './compare';

/**
 * Longer cycles are not reported. In a large group of cyclic files nearly every new import closes one, and
 * nobody could act on that.
 */
const maxCycleLength = 3;

/** Finds the short import cycles that the new imports in these files create. */
export function newCycleRisks({ before, after, origin }: Compared, paths: readonly string[]): Risk[] {
  const formerly = (path: string) => origin.pathOf(path);
  const loops = paths.flatMap((path) => {
    if (dependenciesOf(after.graph, path).length === 0) return [];
    const imports = before.graph.file(formerly(path)) ? before.graph.importsIn(formerly(path)) : [];
    const known = new Set(imports.flatMap(({ typeOnly, targets }) => (typeOnly ? [] : targets)));
    return dependenciesOf(after.graph, path)
      .filter(({ target }) => !known.has(formerly(target)))
      .flatMap((added) => {
        const back = shortestImportChain(
          (file) => dependenciesOf(after.graph, file),
          added.target,
          path,
          maxCycleLength - 1,
        );
        return back ? [{ added, back }] : [];
      });
  });
  return uniqueBy(loops, ({ added, back }) => String([added, ...back].map(({ path }) => path).sort())).map(
    ({ added: { path, line, target }, back }) => ({
      kind: 'import_cycle',
      severity: 'low',
      symbol: path,
      message: msg`${path} now imports ${target}, which leads back to it.`,
      path,
      line,
      sites: back.map((step) => ({
        symbol: step.path,
        path: step.path,
        line: step.line,
        confidence: 'certain',
      })),
      siteCount: back.length,
    }),
  );
}
