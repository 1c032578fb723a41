import type { NotChecked } from '../../schemas/graph';
import { isDisplaced } from '../faults/affected-names';
import type { SymbolChange } from '../identity/changes';
import { isInstalledCode } from '../parse/file-type';
import { findUnreadFiles } from '../queries/unread';
import type { Compared } from './compare';

const mostPaths = 50;
const mostNames = 200;

/**
 * Lists what a review could not see: changed files that it could not read, and unread files that name a changed
 * symbol. `pastLimit` has the files that a check had no time for.
 * `unreadCounts` says how many unread files have each name.
 */
export async function findNotChecked(
  { before, after, files }: Compared,
  changes: readonly SymbolChange[],
  pastLimit: readonly string[],
): Promise<{ notChecked: NotChecked[]; unreadCounts: Map<string, number> }> {
  const used = changes.filter(
    (one) => one.old && one.change !== 'formatting' && one.symbol.kind !== 'constructor',
  );
  const ordered = used.toSorted((one, other) => Number(isDisplaced(other)) - Number(isDisplaced(one)));
  const names = [...new Set(ordered.flatMap(({ old }) => old?.name ?? []))];
  const shared = new Set(
    used.flatMap(({ old }) => (old && !before.graph.isConfinedToFile(old) ? old.name : [])),
  );
  const found = await findUnreadFiles(after.context, after, names.slice(0, mostNames), {
    withProse: false,
    needsBrokenFiles: (name) => shared.has(name),
  });
  const all: { path: string; reason: NotChecked['reason'] }[] = [
    ...files.flatMap(({ path, status, reason }) => {
      if (isInstalledCode(path)) return { path, reason: 'installed' as const };
      const file = (status === 'deleted' && reason === 'skipped' ? before : after).graph.file(path);
      if (reason === 'skipped') return file ? { path, reason: file.skipped ?? ('unreadable' as const) } : [];
      return file?.hasErrors ? { path, reason: 'syntax_errors' as const } : [];
    }),
    ...[...found.values()].flat(),
    ...[...pastLimit, ...(names.length > mostNames ? [''] : [])].map((path) => ({
      path,
      reason: 'limit' as const,
    })),
  ];
  const notChecked = Array.from(
    Map.groupBy(all, ({ reason }) => reason),
    ([reason, own]) => {
      const paths = [...new Set(own.map(({ path }) => path))].filter(Boolean).sort();
      return { reason, paths: paths.slice(0, mostPaths), pathCount: paths.length };
    },
  );
  const hasName = ({ path, reason }: { path: string; reason: string }) =>
    path !== '' && !/^(?:not_searched|unreadable)$/.test(reason);
  return {
    notChecked,
    unreadCounts: new Map(Array.from(found, ([name, unread]) => [name, unread.filter(hasName).length])),
  };
}
