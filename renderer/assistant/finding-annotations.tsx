import { useQueries } from '@tanstack/react-query';
import { useMemo } from 'react';
import { assistantChannels } from '../../core/api/assistant';
import type { Finding } from '../../core/assistant/jobs/findings';
import type { ChangeSelection } from '../../core/assistant/subject';
import type { CitationCheck } from '../../core/schemas/citation';
import type { Comparison } from '../../core/schemas/git';
import { useApi, useSettings } from '../app/window-state';
import { type DiffEntry, positionOfLine } from '../diff/entry';
import type { DiffLine } from '../diff/lines/layout';
import type { Annotation, Remark } from '../diff/slots';
import { citedLines } from './cited-lines';
import { FindingCard } from './FindingCard';
import { useFindings } from './findings';

function isReviewed(comparison: Comparison, changes: ChangeSelection): boolean {
  if (comparison.kind !== 'commits') return changes.kind === 'working';
  if (changes.kind === 'compare') return comparison.to === changes.to && comparison.from === changes.from;
  return changes.kind === 'commit' && comparison.to === changes.id;
}

/** A finding about commits can become a comment on the lines that it is pinned to. */
function remarkOf(entry: DiffEntry, { text }: Finding, pinned: readonly DiffLine[]): Remark | null {
  const { comparison } = entry;
  const kept = pinned.filter(({ kind }) => kind !== 'removed');
  const positions = (kept.length > 0 ? kept : pinned).map((line) => positionOfLine(entry, line));
  const [first, last] = [positions[0], positions.at(-1)];
  if (comparison.kind !== 'commits' || !first || !last) return null;
  const { from, to } = comparison;
  const [side, commit] = kept.length > 0 ? (['new', to] as const) : (['old', from ?? to] as const);
  const isOneCommit = useFindings.getState().review?.changes.kind === 'commit';
  const lines = { path: first.path, side, commit, startLine: first.line, endLine: last.line };
  return { ends: isOneCommit ? { to } : { from, to }, lines, text };
}

/** `null` where the check failed. */
function checksOf(results: { data: CitationCheck | undefined; isError: boolean }[]) {
  return results.map(({ data, isError }) => (isError ? null : data));
}

/** The latest review's findings about one file of its diff, each at the lines that it cites. */
export function useFindingAnnotations({
  entry,
  lines,
}: {
  entry: DiffEntry;
  lines: readonly DiffLine[];
}): Annotation[] {
  const { file, comparison } = entry;
  const api = useApi();
  const { review, dismissed, movable } = useFindings();
  const isShown = useSettings()['assistant.enabled'] && review && isReviewed(comparison, review.changes);
  const own = useMemo(
    () =>
      (isShown ? review.findings : []).filter(({ cited }) => [file.path, file.oldPath].includes(cited.path)),
    [isShown, review, file.path, file.oldPath],
  );
  const checks = useQueries({
    queries: own.map(({ uri }) => ({
      queryKey: ['citation.check', uri],
      queryFn: ({ signal }: { signal: AbortSignal }) => api('citation.check', uri, { signal }),
      meta: { dependsOn: assistantChannels['citation.check'].dependsOn },
    })),
    combine: checksOf,
  });
  return useMemo(
    () =>
      own.flatMap((finding, index): Annotation[] => {
        const check = checks[index];
        if (check === undefined) return [];
        const cited = check ? citedLines(lines, check, movable.includes(finding)) : [];
        return [
          {
            key: `finding ${finding.id}`,
            lines: cited,
            isHidden: dismissed.includes(finding.id),
            render: (focusLines) => (
              <FindingCard
                finding={finding}
                hasNoLines={cited.length === 0}
                remark={remarkOf(entry, finding, cited)}
                onDismiss={focusLines}
              />
            ),
          },
        ];
      }),
    [entry, own, checks, lines, movable, dismissed],
  );
}
