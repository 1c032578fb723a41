import { ChevronDown, ChevronRight, Radar, TriangleAlert } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { z } from 'zod';
import { runAfter } from '../../core/api/idle';
import type { Output } from '../../core/api/table';
import type { Comparison } from '../../core/schemas/git';
import type { ChangedSymbol, CodeLocation, Risk } from '../../core/schemas/graph';
import { translateMessage } from '../app/language';
import { createPreference } from '../app/preferences';
import { useRead } from '../app/queries';
import type { ViewOf } from '../app/views';
import type { DiffEntry } from '../diff/entry';
import { areasOf } from '../diff/queries';
import type { DiffSlotProps } from '../diff/slots';
import { showInDiff } from '../diff/target-line';
import { Button, IconButton } from '../ui/Button';
import { Loaded } from '../ui/States';
import { Checking } from './Checking';
import { describeGaps } from './not-checked';
import { showPage, showSource } from './pages';
import { ReviewList } from './ReviewList';
import { SourceLocation } from './SourceLocation';

/**
 * The review starts after this delay, so that it is skipped for commits that the user only passes with the
 * arrow keys.
 */
const waitMs = 250;
const expanded = createPreference('graph.reviewOpen', z.boolean(), false);

interface WhatChangedProps {
  view: ViewOf<'commit' | 'compare' | 'working'>;
  entries: readonly DiffEntry[];
}

/** The first risk, with its place, and how many more there are. */
function FirstRisk({ risks, onPlace }: { risks: readonly Risk[]; onPlace(place: CodeLocation): void }) {
  const [risk, ...others] = risks.filter(({ kind }) => kind !== 'untested');
  if (!risk) return null;
  const [text, place] = [translateMessage(risk.message), risk.sites[0] ?? risk];
  const tone = risk.severity === 'high' ? 'bad' : 'warn';
  return (
    <button type="button" className="risk line" title={text} onClick={() => onPlace(place)}>
      <TriangleAlert className={tone} />
      <span className={`ellipsis ${tone}`}>{text}</span> <SourceLocation {...place} className="chip" />
      {others.length > 0 && <span className={tone}>+{others.length}</span>}
    </button>
  );
}

/** The callers and tests of the changed symbols, each counted once, or else what was not checked. */
function Reach({ symbols, totalSymbols, notChecked }: Output<'graph.review'>) {
  const { t } = useTranslation('graph');
  const own = symbols.filter(({ role, change }) => !role && change !== 'removed' && change !== 'formatting');
  const placesOf = (places: CodeLocation[]) =>
    new Set(places.map(({ path, line }) => `${path}:${line}`)).size;
  const callers = placesOf(own.flatMap((symbol) => symbol.callers.filter(({ role }) => !role)));
  const tests = placesOf(own.flatMap((symbol) => symbol.tests));
  const isCut = totalSymbols > symbols.length;
  const hasMoreCallers =
    isCut ||
    own.some((one) => one.callerCount > one.callers.length || one.unresolvedCount || one.unreadFiles);
  const hasMoreTests =
    isCut ||
    own.some((one) => one.testCount > one.tests.length || one.mayHaveMoreTests || one.tested === 'unknown');
  const parts = [
    callers > 0 && t(hasMoreCallers ? 'review.callersAtLeast' : 'review.callers', { count: callers }),
    tests > 0 && t(hasMoreTests ? 'review.testsAtLeast' : 'review.tests', { count: tests }),
    notChecked.length > 0 && t('review.partlyChecked'),
  ];
  return (
    <span className="reach dim small ellipsis" title={describeGaps(notChecked).join('\n')}>
      {parts.filter(Boolean).join(' · ')}
    </span>
  );
}

/** Finds a symbol's first real edit, past any formatting or move. If lines were only removed, it is on the old side. */
function firstEditOf({ change, path, before, startLine, editedLines, removedLines }: ChangedSymbol) {
  const [edited, removed] = [editedLines?.[0]?.[0], removedLines?.[0]?.[0]];
  if (!edited && removed) return { path: before?.path ?? path, line: removed, isOld: true };
  return { path, line: edited ?? startLine, isOld: change === 'removed' };
}

function Panel({ view, entries, comparison }: WhatChangedProps & { comparison: Comparison }) {
  const { t } = useTranslation('graph');
  const isOpen = expanded.useValue();
  const [hasWaited, setHasWaited] = useState(false);
  useEffect(() => {
    return runAfter(waitMs, () => setHasWaited(true));
  }, []);
  const review = useRead('graph.review', comparison, {
    enabled: hasWaited,
    dependsOn: areasOf(comparison),
  });
  const rev = comparison.kind === 'commits' ? comparison.to : undefined;
  const showBlast = () => showPage({ kind: 'blast', comparison });

  const showPlace = ({ path, line }: CodeLocation) => showSource({ path, line, rev });

  function showSymbol(symbol: ChangedSymbol) {
    const { path, line, isOld } = firstEditOf(symbol);
    const entry = entries.find(({ file }) => (isOld ? file.oldPath : file.path) === path);
    showInDiff(view, { path: entry?.file.path ?? path, line, isOld });
  }

  return (
    <section className="what-changed" aria-label={t('review.title')} aria-busy={review.isPending}>
      <div className="line">
        <Button
          variant="quiet"
          className="fold"
          icon={isOpen ? ChevronDown : ChevronRight}
          title={t('review.title')}
          aria-expanded={isOpen}
          onClick={() => expanded.set(!isOpen)}
        >
          {review.data ? t('review.symbols', { count: review.data.totalSymbols }) : t('review.title')}
        </Button>
        {review.isLoading && (
          <span className="dim small ellipsis">
            <Checking channel="graph.review" input={comparison} />
          </span>
        )}
        {review.isError && <span className="bad small ellipsis">{t('review.failed')}</span>}
        {review.data && !isOpen && <FirstRisk risks={review.data.risks} onPlace={showPlace} />}
        <span className="push" />
        {review.data && <Reach {...review.data} />}
        <IconButton icon={Radar} label={t('review.blast')} onClick={showBlast} />
      </div>
      {isOpen && (
        <div className="changes-found">
          {/* No spinner during the delay: even a hidden one makes the browser draw every frame. */}
          {(hasWaited || review.data) && (
            <Loaded query={review}>
              {(data) =>
                data.symbols.length + data.risks.length + data.notChecked.length === 0 ? (
                  <p className="state">{t('review.nothing')}</p>
                ) : (
                  <ReviewList
                    review={data}
                    rev={rev}
                    onSymbol={showSymbol}
                    onPlace={showPlace}
                    onMore={showBlast}
                  />
                )
              }
            </Loaded>
          )}
        </div>
      )}
    </section>
  );
}

/** File names alone decide whether it shows, so that it takes its room in the same paint as the diff. */
export function WhatChanged({ view, entries }: DiffSlotProps) {
  const extensions = useRead('graph.extensions', undefined).data ?? [];
  const source = entries.find(({ file }) => extensions.some((extension) => file.path.endsWith(extension)));
  return (
    source && view.kind !== 'stash' && <Panel view={view} entries={entries} comparison={source.comparison} />
  );
}
