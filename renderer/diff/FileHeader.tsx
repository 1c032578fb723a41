import { ChevronDown, ChevronRight, Ellipsis, UserRoundSearch } from 'lucide-react';
import type { Ref } from 'react';
import { useTranslation } from 'react-i18next';
import type { FileDiff, LineRun } from '../../core/schemas/diff';
import { fileMenuItems } from '../app/desktop';
import type { MenuItem } from '../app/menu-item';
import { show } from '../app/navigation';
import { useWrite } from '../app/queries';
import { Button, IconButton } from '../ui/Button';
import { MenuButton, openContextMenu } from '../ui/Menu';
import { ChangeLetter, PathLabel } from '../ui/PathLabel';
import { blame, canBlame, type DiffEntry, sourceOf } from './entry';
import { diffFileButtons, diffFileMenu } from './slots';

export function LineCounts({ additions, deletions }: { additions: number; deletions: number }) {
  return (
    <span className="line-counts">
      {additions > 0 && <span className="ok">+{additions}</span>}{' '}
      {deletions > 0 && <span className="bad">−{deletions}</span>}
    </span>
  );
}

function countOf(runs: readonly LineRun[], wanted: LineRun['kind']): number {
  return runs.reduce((sum, { kind, lines }) => sum + (kind === wanted ? lines.length : 0), 0);
}

function WorkingButton({ entry: { file, comparison } }: { entry: DiffEntry }) {
  const { t } = useTranslation('diff');
  const verb = comparison.kind === 'staged' ? 'unstage' : 'stage';
  const move = useWrite(`changes.${verb}`);
  const paths = [...new Set([file.path, file.oldPath])];
  return file.status === 'conflicted' ? (
    <Button variant="quiet" className="leading" onClick={() => show({ kind: 'conflict', path: file.path })}>
      {t('resolve')}
    </Button>
  ) : (
    <Button
      variant="quiet"
      className="leading"
      disabled={move.isPending}
      onClick={() => move.mutate({ paths })}
    >
      {t(`${verb}.file`)}
    </Button>
  );
}

interface FileHeaderProps {
  entry: DiffEntry;
  diff: FileDiff | undefined;
  isFolded: boolean;
  /** Absent outside a review. */
  isViewed: boolean | undefined;
  onFold(isFolded: boolean): void;
  onViewed(viewed: boolean): void;
  foldButton: Ref<HTMLButtonElement>;
}

export function FileHeader({
  entry,
  diff,
  isFolded,
  isViewed,
  onFold,
  onViewed,
  foldButton,
}: FileHeaderProps) {
  const { t } = useTranslation('diff');
  const { file, comparison } = entry;
  const source = sourceOf(entry);

  const menu = (): MenuItem[] => [
    { label: t('viewFile'), run: () => show({ kind: 'file', ...source }) },
    canBlame(entry) && { label: t('blame'), run: () => blame(entry) },
    ...diffFileMenu.itemsFor(entry),
    'separator',
    ...fileMenuItems(file.path),
  ];
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the same menu has a button
    <div className="file-header line" onContextMenu={(event) => openContextMenu(event, menu())}>
      <button
        ref={foldButton}
        type="button"
        className="fold line"
        aria-expanded={!isFolded}
        onClick={() => onFold(!isFolded)}
      >
        {isFolded ? <ChevronRight className="dim" /> : <ChevronDown className="dim" />}
        <ChangeLetter kind={file.status} /> <PathLabel path={file.path} />
      </button>
      {diff?.kind === 'text' && !diff.truncated && (
        <LineCounts additions={countOf(diff.runs, 'added')} deletions={countOf(diff.runs, 'removed')} />
      )}
      {isViewed !== undefined && (
        <label className="line small">
          <input type="checkbox" checked={isViewed} onChange={({ target }) => onViewed(target.checked)} />
          {t('viewed')}
        </label>
      )}
      {comparison.kind !== 'commits' && <WorkingButton entry={entry} />}
      <span className="line tools">
        {canBlame(entry) && (
          <IconButton icon={UserRoundSearch} label={t('blame')} onClick={() => blame(entry)} />
        )}
        <diffFileButtons.Outlet entry={entry} />
        <MenuButton items={menu}>
          <IconButton icon={Ellipsis} label={t('fileActions')} />
        </MenuButton>
      </span>
    </div>
  );
}
