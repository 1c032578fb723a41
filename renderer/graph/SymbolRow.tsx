import { useTranslation } from 'react-i18next';
import { type ChangedSymbol, fullName } from '../../core/schemas/graph';
import { baseName } from '../../core/schemas/paths';
import { visibleName } from '../ui/PathLabel';
import { unknownsOf } from './review-rows';

const tones = {
  added: 'ok',
  removed: 'bad',
  signature: 'warn',
  renamed: 'accent',
  moved: 'accent',
  body: 'dim',
  formatting: 'dim',
};

/** A symbol's callers and tests. A count that may be too low says so, and only a known lack of tests is red. */
export function SymbolCounts({ symbol }: { symbol: ChangedSymbol }) {
  const { t } = useTranslation('graph');
  const { callerCount: count, otherCallerCount, tested, testCount, testFileCount, mayHaveMoreTests } = symbol;
  const mayHaveMore = Boolean(symbol.unresolvedCount || symbol.unreadFiles);
  const callers = !mayHaveMore
    ? t('review.callers', { count })
    : count > 0
      ? t('review.callersAtLeast', { count })
      : t('review.callersUnknown');
  const tests = t(mayHaveMoreTests ? 'review.testsAtLeast' : 'review.tests', { count: testCount });
  const inFiles = t('review.inFiles', { count: testFileCount });
  const tooltip = [
    otherCallerCount && t('review.otherCallersMeans', { count: otherCallerCount }),
    tested === 'yes' && tests + inFiles,
    ...unknownsOf(symbol),
  ];
  return (
    <span className="counts push dim" title={tooltip.filter(Boolean).join('\n')}>
      {callers}
      {otherCallerCount && (
        <span className="detail">{t('review.otherCallers', { count: otherCallerCount })}</span>
      )}
      {' · '}
      {tested === 'no' && <span className="bad">{t('review.noTest')}</span>}
      {tested === 'unknown' && t('review.testsUnknown')}
      {tested === 'yes' && (
        <>
          {tests}
          <span className="detail">{inFiles}</span>
        </>
      )}
    </span>
  );
}

/** Where a moved or renamed symbol came from, and how many others only follow its new name. */
function Origin({ symbol }: { symbol: ChangedSymbol }) {
  const { t } = useTranslation('graph');
  const { change, before, followers, path } = symbol;
  if (!before || (change !== 'moved' && change !== 'renamed')) return null;
  const isSameFile = before.path === path;
  const file = baseName(before.path) === baseName(path) ? before.path : baseName(before.path);
  const place = visibleName(change === 'renamed' ? before.name : isSameFile ? fullName(before) : file);
  return (
    <span
      className="origin dim small ellipsis"
      title={visibleName(`${fullName(before)} · ${before.path}:${before.line}`)}
    >
      {followers ? t('review.cameWith', { place, count: followers }) : t('review.came', { place })}
    </span>
  );
}

export function ChangeTag({ change, edited }: Pick<ChangedSymbol, 'change' | 'edited'>) {
  const { t } = useTranslation('graph');
  const label = t(`review.change.${change}`);
  return (
    <span className={`tag ${edited ? 'warn' : tones[change]}`}>
      {edited ? t('review.andEdited', { change: label }) : label}
    </span>
  );
}

export function SymbolRow({ symbol, file }: { symbol: ChangedSymbol; file?: string | undefined }) {
  const { t } = useTranslation('graph');
  const { change, role, signature, before, path } = symbol;
  const tooltip = [path, before?.signature !== signature && before?.signature, signature];
  return (
    <>
      <span className="mono ellipsis" title={tooltip.filter(Boolean).join('\n')}>
        {fullName(symbol)}
      </span>{' '}
      {file && <span className="dim small ellipsis">{visibleName(file)} </span>}
      <ChangeTag {...symbol} /> <Origin symbol={symbol} />{' '}
      {role ? (
        <span className="counts push dim">{t(`role.${role}`)}</span>
      ) : (
        change !== 'removed' && change !== 'formatting' && <SymbolCounts symbol={symbol} />
      )}
    </>
  );
}
