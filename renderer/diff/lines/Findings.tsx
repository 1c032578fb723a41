import { useQueries } from '@tanstack/react-query';
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { assistantChannels } from '../../../core/api/assistant';
import type { Finding } from '../../../core/assistant/jobs/findings';
import type { Changes } from '../../../core/assistant/subject';
import type { CitationCheck } from '../../../core/schemas/citation';
import type { Comparison } from '../../../core/schemas/git';
import { useApi, useSettings } from '../../app/window-state';
import { FindingCard } from '../../assistant/FindingCard';
import { useFindings } from '../../assistant/findings';
import type { Entry } from '../entry';
import type { Layout, Line, Stretch } from './layout';
import { citedLines } from './pins';
import type { Sheet } from './sheet';

interface Placed {
  finding: Finding;
  /** Empty if its lines are not in this diff. */
  lines: Line[];
}

function isReviewed(comparison: Comparison, changes: Changes): boolean {
  if (comparison.kind !== 'commits') return changes.kind === 'working';
  if (changes.kind === 'compare') return comparison.to === changes.to && comparison.from === changes.from;
  return changes.kind === 'commit' && comparison.to === changes.id;
}

/** `null` where the check failed. */
function checksOf(results: { data: CitationCheck | undefined; isError: boolean }[]) {
  return results.map(({ data, isError }) => (isError ? null : data));
}

/** A review's findings about one file of its diff, and the stretches to unfold so that all their lines show. */
export function usePlacedFindings({ file, comparison }: Entry, lines: readonly Line[]) {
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
  const placed = useMemo(
    () =>
      own.flatMap((finding, index) => {
        const check = checks[index];
        return check === undefined
          ? []
          : { finding, lines: check ? citedLines(lines, check, movable.includes(finding)) : [] };
      }),
    [own, checks, lines, movable],
  );
  const stretches = useMemo(
    () =>
      placed.flatMap(({ lines: cited }): Stretch[] =>
        cited[0] ? [{ start: cited[0].newNumber, count: cited.length }] : [],
      ),
    [placed],
  );
  return { placed: placed.filter(({ finding }) => !dismissed.includes(finding.id)), stretches };
}

/** Those whose lines are gone stand above the file. */
export function LooseFindings({ placed }: { placed: readonly Placed[] }) {
  return placed.map(
    ({ finding, lines }) => lines.length === 0 && <FindingCard key={finding.id} finding={finding} isLoose />,
  );
}

/** Stands in the room that the sheet keeps for it below a row. */
function Pin({ sheet, row, children }: { sheet: Sheet; row: number; children: ReactNode }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const pin = element.current;
    if (!pin) return;
    const observer = new ResizeObserver(() => sheet.keepRoom(row, pin.offsetHeight));
    observer.observe(pin);
    return () => {
      observer.disconnect();
      sheet.keepRoom(row, 0);
    };
  }, [sheet, row]);
  return (
    <div ref={element} className="diff-pin" style={{ top: sheet.bottom(row) }}>
      {children}
    </div>
  );
}

/** Each finding under the last of its lines, which are marked in the margin. */
export function PinnedFindings({
  placed,
  layout,
  sheet,
}: {
  placed: readonly Placed[];
  layout: Layout;
  sheet: Sheet;
}) {
  const rowOf = (line: Line | undefined) =>
    Math.max(...layout.columns.map((column) => (line ? column.indexOf(line) : -1)));
  const pinned = placed.filter(({ lines }) => lines.length > 0);
  return (
    <>
      {pinned.map(({ finding, lines }) => {
        const top = sheet.top(rowOf(lines[0]));
        const height = sheet.bottom(rowOf(lines.at(-1))) - top;
        return <div key={finding.id} className="diff-pinned-lines" style={{ top, height }} />;
      })}
      {[...Map.groupBy(pinned, ({ lines }) => rowOf(lines.at(-1)))].map(([row, here]) => (
        <Pin key={row} sheet={sheet} row={row}>
          {here.map(({ finding }) => (
            <FindingCard key={finding.id} finding={finding} onDismiss={() => sheet.focus(row)} />
          ))}
        </Pin>
      ))}
    </>
  );
}
