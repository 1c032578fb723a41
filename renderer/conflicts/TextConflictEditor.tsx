import { useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Group, Panel, Separator } from 'react-resizable-panels';
import type { SideName, Stop, TextConflict } from '../../core/schemas/conflict';
import { findConflicts, hasMarkers } from '../../core/schemas/conflict-markers';
import { useCommand } from '../app/commands';
import { Button } from '../ui/Button';
import { askToConfirm } from '../ui/Dialog';
import { ConflictHead } from './ConflictHead';
import { dropDraft, keepDraft, useConflictDraft } from './drafts';
import { findPassage } from './locate';
import { ResultEditor } from './ResultEditor';
import { useResolve } from './resolution';
import { sideName, useChangingCommit } from './sides';
import { Version } from './Version';

/** Both sides and their base above, and the result that will be committed below. */
export function TextConflictEditor({ stop, conflict }: { stop: Stop; conflict: TextConflict }) {
  const { t } = useTranslation('conflicts');
  const { path, version, markerSize } = conflict;
  const draft = useConflictDraft(conflict);
  const text = draft?.text ?? conflict.result;
  const lines = useMemo(() => text.split(/\r\n|\r|\n/), [text]);
  const conflicts = useMemo(() => findConflicts(lines, markerSize), [lines, markerSize]);
  const [cursorLine, setCursorLine] = useState(1);
  const current = conflicts.find(({ end }) => end >= cursorLine) ?? conflicts.at(-1);
  const passage = useMemo(
    () => current && findPassage(conflict.passages, conflicts, current),
    [conflict.passages, conflicts, current],
  );
  const commits = {
    ours: useChangingCommit(path, 'ours', passage?.ours.changed),
    theirs: useChangingCommit(path, 'theirs', passage?.theirs.changed),
  };
  const { resolve, isPending } = useResolve(conflict);
  const names = { ours: sideName(stop, 'ours'), theirs: sideName(stop, 'theirs') };
  const describe = (side: SideName) => [names[side], commits[side]?.subject].filter(Boolean).join(': ');

  function markResolved() {
    const finish = () => resolve(draft ? { kind: 'text', text, resolved: true } : { kind: 'onDisk' });
    if (!hasMarkers(lines, markerSize)) return finish();
    askToConfirm({
      title: t('markers.title'),
      explanation: t('markers.inFile', { path }),
      submitLabel: t('markers.resolveAnyway'),
      danger: true,
      onSubmit: finish,
    });
  }

  useCommand({
    id: 'conflict.markResolved',
    title: t('markResolved'),
    menu: 'repository',
    shortcut: 'Alt+Enter',
    enabled: !isPending,
    run: markResolved,
  });

  const save = () => resolve({ kind: 'text', text, resolved: false });
  useCommand({
    id: 'conflict.save',
    title: t('save'),
    menu: 'repository',
    shortcut: 'Mod+S',
    enabled: Boolean(draft),
    run: save,
  });

  return (
    <div className="pane">
      <ConflictHead
        stop={stop}
        conflict={conflict}
        items={[
          {
            label: t('takeWhole', { name: names.ours, count: 1 }),
            run: () => resolve({ kind: 'side', side: 'ours' }),
          },
          {
            label: t('takeWhole', { name: names.theirs, count: 1 }),
            run: () => resolve({ kind: 'side', side: 'theirs' }),
          },
          draft !== undefined && { label: t('startOver'), run: () => dropDraft(conflict) },
        ]}
      >
        {draft && <Button onClick={save}>{t('save')}</Button>}
        <Button
          variant={current ? 'plain' : 'primary'}
          title="Alt+Enter"
          busy={isPending}
          onClick={markResolved}
        >
          {t('markResolved')}
        </Button>
      </ConflictHead>
      {draft && draft.version !== version && !isPending && (
        <div className="banner" role="alert">
          {t('changedOnDisk')}
          <Button className="push" onClick={() => keepDraft(conflict, version, text)}>
            {t('keepMine')}
          </Button>
          <Button onClick={() => dropDraft(conflict)}>{t('loadFromDisk')}</Button>
        </div>
      )}
      <Group className="panes" orientation="vertical">
        <Panel defaultSize="42%" minSize={80}>
          <div className="conflict-versions">
            {(['ours', 'base', 'theirs'] as const).map((name) => (
              <Version key={name} stop={stop} conflict={conflict} name={name} passage={passage} />
            ))}
          </div>
        </Panel>
        <Separator className="divider across" aria-label={t('resize')} />
        <Panel minSize={120}>
          <ResultEditor
            path={path}
            text={text}
            onChange={(edited) => keepDraft(conflict, draft?.version ?? version, edited)}
            conflicts={conflicts}
            current={current}
            passage={passage}
            onCursorLine={setCursorLine}
            names={names}
            sides={conflict}
            file={{
              path,
              lines,
              markerSize,
              base: conflict.base,
              inBase: passage?.base,
              sides: { ours: describe('ours'), theirs: describe('theirs') },
            }}
          />
        </Panel>
      </Group>
    </div>
  );
}
