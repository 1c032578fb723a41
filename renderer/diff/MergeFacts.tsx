import { ChevronDown, GitMerge } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { automaticMerge } from '../../core/schemas/diff';
import { type CommitDetails, shortId } from '../../core/schemas/git';
import { firstFew } from '../../core/schemas/text';
import { translateMessage } from '../app/language';
import type { MenuItem } from '../app/menu-item';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { Button } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { visibleName } from '../ui/PathLabel';
import { Failure } from '../ui/States';
import { Time } from '../ui/Time';
import { rowHeight, VirtualList } from '../ui/VirtualList';
import { useHasSettled } from './CommitFacts';

const rowsShown = 6;
const pageRows = 100;
const mostNamed = 8;

function BroughtCommits({ ids }: { ids: readonly string[] }) {
  const { t } = useTranslation('diff');
  const [active, setActive] = useState(-1);
  const [page, setPage] = useState(0);
  const around = ids.slice(page * pageRows, (page + 2) * pageRows);
  const { data: commits, error } = useRead('history.describe', around, { keepPrevious: true });
  const open = (index: number) => show({ kind: 'commit', id: ids[index] ?? '' });
  if (error) return <Failure error={error} />;
  return (
    <div className="pane brought" style={{ height: Math.min(ids.length, rowsShown) * rowHeight }}>
      <VirtualList
        label={t('merge.broughtList')}
        count={ids.length}
        active={active}
        onPick={(index, { byKeyboard }) => (byKeyboard ? setActive(index) : open(index))}
        onActivate={open}
        onVisibleRange={(first) => setPage(Math.floor(first / pageRows))}
      >
        {(index) => {
          const commit = commits?.find(({ id }) => id === ids[index]);
          return (
            <>
              <span className="mono dim">{shortId(ids[index] ?? '')}</span>{' '}
              <span className="subject ellipsis">{visibleName(commit?.subject ?? '')}</span>{' '}
              <span className="dim small">{visibleName(commit?.author ?? '')}</span>{' '}
              {commit && <Time short className="dim small" date={commit.date} />}
            </>
          );
        }}
      </VirtualList>
    </div>
  );
}

function ParentChoice({ commit: { id, parents }, chosen }: { commit: CommitDetails; chosen: number }) {
  const { t } = useTranslation('diff');
  const label = (parent: number) =>
    parent === automaticMerge ? t('parent.automatic') : t('parent.against', { number: parent + 1 });
  const items = (): MenuItem[] => [
    ...[...parents.keys(), automaticMerge].map((parent) => ({
      label: label(parent),
      detail: shortId(parents[parent] ?? ''),
      checked: parent === chosen,
      run: () => show({ kind: 'commit', id, parent }, { replace: true }),
    })),
    'separator',
    ...parents.map((parent, index) => ({
      label: t('parent.goTo', { number: index + 1 }),
      detail: shortId(parent),
      run: () => show({ kind: 'commit', id: parent }),
    })),
  ];
  return (
    <MenuButton items={items}>
      <Button variant="quiet" className="push">
        {label(chosen)}
        <ChevronDown />
      </Button>
    </MenuButton>
  );
}

function HandResolutions({ id, isShown }: { id: string; isShown: boolean }) {
  const { t } = useTranslation('diff');
  const { data: files, error } = useRead('history.resolvedByHand', id, { enabled: useHasSettled() });
  if (error)
    return (
      <span className="ellipsis" title={translateMessage(error.reason)}>
        {t('merge.notChecked')}
      </span>
    );
  if (!files) return null;
  if (files.length === 0) return <span className="ellipsis">{t('merge.nothingByHand')}</span>;
  return (
    <Button
      variant="quiet"
      className="leading"
      aria-pressed={isShown}
      onClick={() => show({ kind: 'commit', id, parent: isShown ? 0 : automaticMerge }, { replace: true })}
    >
      {t('merge.byHand', { count: files.length })}
    </Button>
  );
}

/** Explains the diff against Git's own merge, and names the conflicts that it cannot show. */
function HandNotes({ id }: { id: string }) {
  const { t } = useTranslation('diff');
  const files = useRead('history.resolvedByHand', id).data ?? [];
  return (
    <div className="hand-notes small">
      <p className="dim">{t('merge.explained')}</p>
      {(['edited', 'kept'] as const).map((kind) => {
        const paths = files.filter((file) => file.kind === kind).map(({ path }) => visibleName(path));
        return (
          paths.length > 0 && (
            <p key={kind}>{t(`merge.${kind}`, { paths: firstFew(paths, mostNamed).join(', ') })}</p>
          )
        );
      })}
    </div>
  );
}

/** What a merge brought, what was done in it by hand, and which parent its diff is against. */
export function MergeFacts({ commit, parent }: { commit: CommitDetails; parent: number }) {
  const { t } = useTranslation('diff');
  const [isListed, setIsListed] = useState(false);
  const { data: brought, error } = useRead('history.brought', commit.id, { enabled: useHasSettled() });
  return (
    <>
      <div className="line header-facts dim">
        <Button
          variant="quiet"
          icon={GitMerge}
          disabled={!brought?.length && !error}
          aria-expanded={isListed}
          onClick={() => setIsListed(!isListed)}
        >
          {brought ? t('merge.brought', { count: brought.length }) : t('merge.broughtList')}
          <ChevronDown />
        </Button>
        <HandResolutions id={commit.id} isShown={parent === automaticMerge} />
        <ParentChoice commit={commit} chosen={parent} />
      </div>
      {isListed && (error ? <Failure error={error} /> : brought && <BroughtCommits ids={brought} />)}
      {parent === automaticMerge && <HandNotes id={commit.id} />}
    </>
  );
}
