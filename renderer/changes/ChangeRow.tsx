import { ChevronDown, ChevronRight, Minus, Plus } from 'lucide-react';
import type { MouseEvent } from 'react';
import { useTranslation } from 'react-i18next';
import type { ChangeGroup } from '../../core/schemas/changes';
import { ChangeLetter, PathLabel, visibleName } from '../ui/PathLabel';
import type { ListRow } from './rows';

const indentPx = 16;

function RowName({ row }: { row: ListRow }) {
  const { t } = useTranslation('changes');
  if (row.kind === 'file') return <PathLabel path={row.name} />;
  const Chevron = row.isOpen ? ChevronDown : ChevronRight;
  return (
    <>
      <Chevron
        className="dim"
        role="img"
        aria-hidden={false}
        aria-label={t(row.isOpen ? 'openFolder' : 'closedFolder')}
      />
      <span className="ellipsis" title={visibleName(row.path)}>
        {visibleName(row.name)}
      </span>
    </>
  );
}

export function ChangeRow({ group, row, onMove }: { group: ChangeGroup; row: ListRow; onMove(): void }) {
  const { t } = useTranslation('changes');
  const oldPath = row.kind === 'file' && row.change === 'renamed' && row.file.oldPath;

  function move(event: MouseEvent) {
    event.stopPropagation();
    onMove();
  }

  return (
    <>
      <span className="change-name line" style={{ paddingLeft: row.depth * indentPx }}>
        <RowName row={row} />
        {oldPath && (
          <span className="change-origin dim small ellipsis" title={visibleName(oldPath)}>
            ← {visibleName(oldPath)}
          </span>
        )}
      </span>
      {group !== 'conflicted' && (
        // For the mouse only: an element with the role "option" may not contain a button. Space does the
        // same.
        <span
          aria-hidden
          className="change-move"
          title={t(`move.${group}`)}
          onClick={move}
          onDoubleClick={(event) => event.stopPropagation()}
        >
          {group === 'staged' ? <Minus /> : <Plus />}
        </span>
      )}
      {row.kind === 'file' && <ChangeLetter kind={row.change} />}
    </>
  );
}
