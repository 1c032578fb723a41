import { ChevronDown, ChevronRight, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ChangedSymbol, ChangeReview, CodeLocation } from '../../core/schemas/graph';
import { symbolKeyOf } from '../../core/schemas/scene';
import { translateMessage } from '../app/language';
import { visibleName } from '../ui/PathLabel';
import { VirtualList } from '../ui/VirtualList';
import { type ReviewRow, reviewRows } from './review-rows';
import { SourceLocation } from './SourceLocation';
import { SymbolRow } from './SymbolRow';
import { topicMenu } from './topic-menu';

function Row({ row }: { row: ReviewRow }) {
  const { t } = useTranslation('graph');
  if (row.kind === 'symbol') return <SymbolRow symbol={row.symbol} file={row.file} />;
  if (row.kind === 'more')
    return <span className="dim small">{t('review.more', { amount: row.amount })}</span>;
  if (row.kind === 'formatting')
    return <span className="dim">{t('review.formatted', { count: row.count })}</span>;
  if ('text' in row) {
    return (
      <span className="dim small ellipsis" title={visibleName(row.text)}>
        {visibleName(row.text)}
      </span>
    );
  }
  if (row.kind === 'risk') {
    const { message, sites, severity } = row.risk;
    const tone = severity === 'high' ? 'bad' : 'warn';
    return (
      <>
        <TriangleAlert className={tone} />
        <span className={`ellipsis ${tone}`} title={translateMessage(message)}>
          {translateMessage(message)}
        </span>{' '}
        <SourceLocation {...(sites[0] ?? row.risk)} className="chip" />
      </>
    );
  }
  return (
    <>
      <span className="dim small">{t(`relation.${row.kind}`)}</span>{' '}
      <span className="mono ellipsis">{visibleName(row.label)}</span>{' '}
      {row.role && <span className="tag dim">{t(`role.${row.role}`)}</span>}
      {row.isPossible && <span className="tag warn">{t('possible')}</span>}
      {row.isNotUpdated && <span className="tag dim">{t('review.notUpdated')}</span>}{' '}
      <SourceLocation {...row.place} className="push chip" />
    </>
  );
}

interface ReviewListProps {
  review: ChangeReview;
  /** The commit that the change leads to, if it is one. */
  rev: string | undefined;
  onSymbol(symbol: ChangedSymbol): void;
  onPlace(place: CodeLocation): void;
  onMore(): void;
}

export function ReviewList({ review, rev, onSymbol, onPlace, onMore }: ReviewListProps) {
  const { t, i18n } = useTranslation('graph');
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const [cursor, setCursor] = useState<string>();
  const rows = useMemo(() => reviewRows(review, open), [review, open, i18n.language]);
  const active = rows.findIndex(({ key }) => key === cursor);

  function toggle(row: ReviewRow | undefined) {
    if (!row || !('opens' in row && row.opens)) return;
    setOpen(open.symmetricDifference(new Set([row.key])));
    setCursor(row.key);
  }

  function activate(row: ReviewRow | undefined) {
    if (row?.kind === 'symbol') onSymbol(row.symbol);
    else if (row?.kind === 'risk') onPlace(row.risk.sites[0] ?? row.risk);
    else if (row?.kind === 'more') onMore();
    else if (row?.kind === 'formatting' || row?.kind === 'notChecked') toggle(row);
    else if (row && 'place' in row) onPlace(row.place);
  }

  function onKeyDown({ key, altKey }: KeyboardEvent) {
    if (!altKey && key === (open.has(cursor ?? '') ? 'ArrowLeft' : 'ArrowRight')) toggle(rows[active]);
  }

  function menuFor(index: number) {
    const row = rows[index];
    if (row?.kind !== 'symbol' || row.symbol.change === 'removed')
      return [{ label: t('review.blast'), run: onMore }];
    const symbol = symbolKeyOf(row.symbol);
    return topicMenu({ kind: 'symbol', symbol, rev }, symbol.name);
  }

  return (
    <VirtualList
      label={t('review.title')}
      count={rows.length}
      active={active}
      activeKey={cursor}
      onPick={(index, { byKeyboard }) => {
        setCursor(rows[index]?.key);
        if (!byKeyboard) activate(rows[index]);
      }}
      onActivate={(index) => activate(rows[index])}
      onKeyDown={onKeyDown}
      menuFor={menuFor}
    >
      {(index) => {
        const row = rows[index];
        if (!row) return null;
        const Chevron = open.has(row.key) ? ChevronDown : ChevronRight;
        return (
          <>
            {/* biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: the list takes the arrow keys */}
            <span
              className={'opens' in row ? 'expander dim' : 'expander inside'}
              onClick={(event) => {
                event.stopPropagation();
                toggle(row);
              }}
              onDoubleClick={(event) => event.stopPropagation()}
            >
              {'opens' in row && row.opens && (
                <Chevron role="img" aria-label={t(open.has(row.key) ? 'review.open' : 'review.closed')} />
              )}
            </span>
            <Row row={row} />
          </>
        );
      }}
    </VirtualList>
  );
}
