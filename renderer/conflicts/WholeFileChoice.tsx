import { useTranslation } from 'react-i18next';
import type { SideName, Stop, WholeFileConflict } from '../../core/schemas/conflict';
import { imageTypeOf } from '../../core/schemas/image';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { ImagePreview } from '../editor/Picture';
import { Button } from '../ui/Button';
import { formatBytes } from '../ui/bytes';
import { ConflictHead } from './ConflictHead';
import { useResolve } from './resolution';
import { SideHeading, sideName } from './sides';

interface ChoiceProps {
  stop: Stop;
  conflict: WholeFileConflict;
}

function SideCard({ stop, conflict, side, onTake }: ChoiceProps & { side: SideName; onTake(): void }) {
  const { t } = useTranslation('conflicts');
  const { path, kind, present, renames, sizes } = conflict;
  const rename = renames.find((candidate) => candidate.side === side);
  const image = useRead(
    'conflicts.image',
    { path, side },
    { enabled: present[side] && Boolean(imageTypeOf(path)) },
  ).data;
  const { commit } = stop[side];
  const size = sizes[side];
  const keeps = present[side] || rename !== undefined;
  const change = present.base ? (keeps ? 'changed' : 'deleted') : keeps ? 'added' : 'lacks';
  const name = sideName(stop, side);

  return (
    <section className="card stack" aria-label={name}>
      <SideHeading stop={stop} side={side} path={path} />
      <p>
        {rename ? t('sideChange.renamed', { from: rename.from, to: rename.to }) : t(`sideChange.${change}`)}{' '}
        {size !== null && !image && !rename && <span className="dim">{formatBytes(size)}</span>}
      </p>
      {image && <ImagePreview path={path} bytes={image} />}
      <div className="line conflict-choice">
        <Button className={`conflict-take ${side}`} onClick={onTake}>
          <span className="ellipsis">
            {kind === 'renamed'
              ? t('useName', { path: rename?.to })
              : kind === 'deleted'
                ? t(keeps ? 'keepFile' : 'deleteFile')
                : t('take', { name })}
          </span>
        </Button>
        {commit && keeps && kind !== 'submodule' && (
          <Button
            variant="quiet"
            onClick={() => show({ kind: 'file', path: rename?.to ?? path, rev: commit.id })}
          >
            {t('view')}
          </Button>
        )}
      </div>
    </section>
  );
}

/** For a conflict with no lines to merge: a deleted, renamed or binary file, a link or a submodule. */
export function WholeFileChoice({ stop, conflict }: ChoiceProps) {
  const { t } = useTranslation('conflicts');
  const { resolve } = useResolve(conflict);
  return (
    <div className="pane">
      <ConflictHead
        stop={stop}
        conflict={conflict}
        items={[{ label: t('useOnDisk'), run: () => resolve({ kind: 'onDisk' }) }]}
      />
      <div className="pane-body stack conflict-whole">
        <p>{t(`kind.${conflict.kind}`)}</p>
        <div className="conflict-cards">
          {(['ours', 'theirs'] as const).map((side) => (
            <SideCard
              key={side}
              stop={stop}
              conflict={conflict}
              side={side}
              onTake={() => resolve({ kind: 'side', side })}
            />
          ))}
        </div>
        <p className="dim small">{t('undoable')}</p>
      </div>
    </div>
  );
}
