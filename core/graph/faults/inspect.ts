import type { Compared } from '../review/compare';
import type { Origin } from '../review/origin';
import type { Side } from '../review/side';
import { findWrongCalls } from './calls';
import { findWrongConstructions } from './constructions';
import { findBrokenContracts } from './contracts';
import { findDuplicates } from './duplicates';
import type { Fault } from './fault';
import { findBrokenImports } from './imports';
import { findMissingMembers } from './missing-members';
import { findUsesNearChanges } from './near-changes';
import { findIncompleteLiterals } from './object-literals';
import { findCallsOfLostOverloads } from './overloads';
import { findSyntaxErrors } from './syntax-errors';
import { findUnresolvedUses } from './unresolved';
import { findHiddenUses } from './visibility';

/** Whether the author says that this line is wrong on purpose, as in a test of an error. */
function isExpected(side: Side, { kind, site: { path, line } }: Fault): boolean {
  if (kind !== 'wrong_arguments' && kind !== 'undefined_name') return false;
  const [earlier = '', previous = '', own = ''] = [3, 2, 1].map(
    (back) => side.sourceOf(path)?.lines[line - back],
  );
  return (
    /@ts-(?:expect-error|ignore)/.test(previous) ||
    /#\s*(?:(?:type|pyright): ?ignore|noqa)/.test(own) ||
    /\b(?:raises|assertRaises\w*)\(/.test(earlier + previous + own)
  );
}

/**
 * Finds what a compiler would object to on the new side of a comparison, and not on its old side or in any of the
 * `others` that the new side also came from. `unchecked` lists the files that were past a limit.
 */
export async function findFaults(
  compared: Compared,
  others: readonly Origin[] = [],
): Promise<{ faults: Fault[]; unchecked: string[] }> {
  const { files, origin, after } = compared;
  const changedPaths = files.flatMap(({ path, reason }) => (!reason && after.graph.file(path) ? path : []));
  const inFiles = changedPaths.map((path) => findUsesNearChanges(compared, path));
  const near = {
    uses: inFiles.flatMap(({ uses }) => uses),
    unresolved: inFiles.flatMap(({ unresolved }) => unresolved),
  };
  const inspection = {
    near,
    ...compared,
    origins: [origin, ...others],
    changedPaths,
    unchecked: new Set<string>(),
  };
  const syntaxErrors = findSyntaxErrors(inspection);
  const unsound = new Set(
    syntaxErrors.flatMap(({ site, severity }) => (severity === 'high' ? site.path : [])),
  );
  const imports = findBrokenImports(inspection);
  const rest = [
    ...(await findUnresolvedUses(inspection)),
    ...(await findWrongCalls(inspection)),
    ...findMissingMembers(inspection),
    ...findHiddenUses(inspection),
    ...(await findCallsOfLostOverloads(inspection)),
    ...(await findBrokenContracts(inspection)),
    ...(await findIncompleteLiterals(inspection)),
    ...(await findWrongConstructions(inspection)),
    ...(await findDuplicates(inspection)),
  ];
  // After a syntax error, what a file seems to declare and use may be the parser's guess.
  const isGuess = ({ site, kind }: Fault) => unsound.has(site.path) && kind !== 'removed_in_use';
  const keyOf = ({ symbol, site }: Fault) => `${site.path}:${site.line} ${symbol}`;
  const sure = new Set(rest.filter(({ severity }) => severity === 'high').map(keyOf));
  const isRepeat = (fault: Fault) => fault.severity !== 'high' && sure.has(keyOf(fault));
  return {
    faults: [
      ...syntaxErrors,
      ...rest.filter((fault) => !isGuess(fault) && !isRepeat(fault) && !isExpected(after, fault)),
      ...imports,
    ],
    unchecked: [...inspection.unchecked],
  };
}
