import { ChevronDown, ChevronRight, UnfoldVertical } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { z } from 'zod';
import { runAfter } from '../../core/api/idle';
import type { Output } from '../../core/api/table';
import type { Comparison } from '../../core/schemas/git';
import type { ChangedSymbol } from '../../core/schemas/graph';
import type { ViewOf } from '../app/navigation';
import { createPreference } from '../app/preferences';
import { useRead } from '../app/queries';
import type { DiffEntry } from '../diff/entry';
import { areasOf } from '../diff/queries';
import type { DiffSlotProps } from '../diff/slots';
import { showInDiff } from '../diff/target-line';
import { Button, IconButton } from '../ui/Button';
import { Loaded } from '../ui/States';
import { showPage, showSource } from './pages';
import { ReviewList } from './ReviewList';

/**
 * The review starts after this delay, so that it is skipped for commits that the user only passes with the
 * arrow keys.
 */
const waitMs = 250;
const folded = createPreference('graph.reviewFolded', z.boolean(), false);

interface WhatChangedProps {
  view: ViewOf<'commit' | 'compare' | 'working'>;
  entries: readonly DiffEntry[];
}

function Totals({ totalSymbols, risks, uncovered, notChecked }: Output<'graph.review'>) {
  const { t } = useTranslation('graph');
  const serious = risks.filter(({ kind }) => kind !== 'untested').length;
  const skipped = uncovered.filter(({ reason }) => reason === 'skipped');
  return (
    <span title={skipped.map(({ path }) => path).join('\n')}>
      {t('review.symbols', { count: totalSymbols })}
      {serious > 0 && <span className="warn"> · {t('review.risks', { count: serious })}</span>}
      {skipped.length > 0 && ` · ${t('review.skipped', { count: skipped.length })}`}
      {skipped.length === 0 && notChecked.length > 0 && ` · ${t('review.partlyChecked')}`}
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
  const isFolded = folded.useValue();
  const [isTall, setIsTall] = useState(false);
  const [hasWaited, setHasWaited] = useState(false);
  useEffect(() => {
    return runAfter(waitMs, () => setHasWaited(true));
  }, []);
  const review = useRead('graph.review', comparison, {
    enabled: hasWaited && !isFolded,
    dependsOn: areasOf(comparison),
  });
  const rev = comparison.kind === 'commits' ? comparison.to : undefined;
  const showBlast = () => showPage({ kind: 'blast', comparison });

  function showSymbol(symbol: ChangedSymbol) {
    const { path, line, isOld } = firstEditOf(symbol);
    const entry = entries.find(({ file }) => (isOld ? file.oldPath : file.path) === path);
    showInDiff(view, { path: entry?.file.path ?? path, line, isOld });
  }

  return (
    <section
      className="what-changed"
      aria-label={t('review.title')}
      aria-busy={review.isPending && !isFolded}
    >
      <div className="line">
        <Button
          variant="quiet"
          className="fold"
          icon={isFolded ? ChevronRight : ChevronDown}
          aria-expanded={!isFolded}
          onClick={() => folded.set(!isFolded)}
        >
          {t('review.title')}
        </Button>
        <span className="dim small ellipsis">
          {review.data && !isFolded ? <Totals {...review.data} /> : t('review.from')}
        </span>
        <Button variant="quiet" className="push" onClick={showBlast}>
          {t('review.blast')}
        </Button>
        {!isFolded && (
          <IconButton
            icon={UnfoldVertical}
            label={t('review.taller')}
            aria-pressed={isTall}
            onClick={() => setIsTall(!isTall)}
          />
        )}
      </div>
      {!isFolded && (
        <div className={isTall ? 'changes-found tall' : 'changes-found'}>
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
                    onPlace={({ path, line }) => showSource({ path, line, rev })}
                    onMore={showBlast}
                    onOpenRow={() => setIsTall(true)}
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
