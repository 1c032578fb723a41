import { useQueries } from '@tanstack/react-query';
import { useMemo } from 'react';
import { assistantChannels } from '../../core/api/assistant';
import type { ChangeSelection } from '../../core/assistant/subject';
import type { CitationCheck } from '../../core/schemas/citation';
import type { Comparison } from '../../core/schemas/git';
import { useApi, useSettings } from '../app/window-state';
import type { DiffEntry } from '../diff/entry';
import type { DiffLine } from '../diff/lines/layout';
import type { Annotation } from '../diff/slots';
import { citedLines } from './cited-lines';
import { FindingCard } from './FindingCard';
import { useFindings } from './findings';

function isReviewed(comparison: Comparison, changes: ChangeSelection): boolean {
  if (comparison.kind !== 'commits') return changes.kind === 'working';
  if (changes.kind === 'compare') return comparison.to === changes.to && comparison.from === changes.from;
  return changes.kind === 'commit' && comparison.to === changes.id;
}

/** `null` where the check failed. */
function checksOf(results: { data: CitationCheck | undefined; isError: boolean }[]) {
  return results.map(({ data, isError }) => (isError ? null : data));
}

/** The latest review's findings about one file of its diff, each at the lines that it cites. */
export function useFindingAnnotations({
  entry: { file, comparison },
  lines,
}: {
  entry: DiffEntry;
  lines: readonly DiffLine[];
}): Annotation[] {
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
              <FindingCard finding={finding} hasNoLines={cited.length === 0} onDismiss={focusLines} />
            ),
          },
        ];
      }),
    [own, checks, lines, movable, dismissed],
  );
}
