import { type Break, mostBreaks } from '../../schemas/graph';
import { english } from '../../schemas/message';
import type { MergeStep } from '../../schemas/plan';
import type { Fault } from '../faults/fault';
import { findFaults } from '../faults/inspect';
import { addCitations } from '../queries/cite';
import { byLocation, uniqueBy } from '../queries/results';
import type { QueryContext } from '../query';
import { compareSides } from './compare';
import { findNotChecked } from './not-checked';
import { Origin } from './origin';
import { Side } from './side';

const placeOf = ({ site }: Fault) => `${site.path}:${site.line}`;

/** Looks for faults in what `from` does not have of the result, where neither side has them. */
async function inspectFrom(
  context: QueryContext,
  from: string,
  other: string,
  result: string,
  oldPaths?: Origin['oldPaths'],
) {
  const compared = await compareSides(context, { kind: 'commits', from, to: result });
  const second = new Origin(await Side.open(context, { commit: other }), compared.after, oldPaths);
  return { compared, ...(await findFaults(compared, [second])) };
}

/** Finds the code that is sound on both sides of a merge and broken in its result. Files in conflict are not checked. */
export async function findBreaks(
  context: QueryContext,
  { onto, other, result, commit, conflicts = [] }: MergeStep,
) {
  const isCounted = ({ kind, severity, site, about }: Fault) =>
    ![site.path, about?.path].some((path) => conflicts.includes(path ?? '')) &&
    (severity === 'high' || (kind !== 'syntax_error' && site.kind !== 'import'));
  let { compared, faults, unchecked } = await inspectFrom(context, onto, other, result);
  faults = faults.filter(isCounted);
  if (faults.length > 0) {
    // The view from the other side is often far larger, so it is taken only now. It knows which files that side had
    // under another name, and what became of a symbol that `onto` renamed or removed.
    const reverse = await inspectFrom(context, other, onto, result, compared.origin.oldPaths);
    const { oldPaths } = reverse.compared.origin;
    const forward =
      oldPaths.size > 0 ? (await inspectFrom(context, onto, other, result, oldPaths)).faults : faults;
    const explained = new Map(
      reverse.faults.filter(({ kind }) => kind === 'removed_in_use').map((fault) => [placeOf(fault), fault]),
    );
    faults = forward
      .filter(isCounted)
      .map((fault) => (fault.kind === 'undefined_name' && explained.get(placeOf(fault))) || fault);
  }
  const isImport = ({ site }: Fault) => Number(site.kind === 'import');
  const ordered = faults.sort(
    (one, next) => isImport(one) - isImport(next) || byLocation(one.site, next.site),
  );
  const breaks = uniqueBy(ordered, (fault) => placeOf(fault) + english(fault.message))
    .slice(0, mostBreaks)
    .map(
      ({ message, severity, site: { path, line } }): Break => ({
        message,
        path,
        line,
        certain: severity === 'high',
        rev: result,
        ...(commit && { commit }),
      }),
    );
  // A break is cited for the window too, where the citation opens its line in the rehearsed result.
  await addCitations({ ...context, shared: true }, compared.after, breaks);
  const affected = compared.changes.filter(
    ({ change, hasNewSignature }) => hasNewSignature || change !== 'body',
  );
  const { notChecked } = await findNotChecked(compared, affected, unchecked);
  const outsideConflicts = notChecked
    .map((one) => ({ ...one, paths: one.paths.filter((path) => !conflicts.includes(path)) }))
    .filter(({ reason, paths }) => paths.length > 0 || reason !== 'syntax_errors');
  return { breaks, notChecked: outsideConflicts };
}
