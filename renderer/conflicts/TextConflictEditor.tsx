import { useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Group, Panel, Separator } from 'react-resizable-panels';
import type { SideName, Stop, TextConflict } from '../../core/schemas/conflict';
import { findConflicts, hasMarkers, type MarkedConflict } from '../../core/schemas/conflict-markers';
import { useCommand } from '../app/commands';
import { SourceView } from '../editor/SourceView';
import { Button } from '../ui/Button';
import { askToConfirm } from '../ui/Dialog';
import { ConflictHead } from './ConflictHead';
import { dropDraft, keepDraft, useConflictDraft } from './drafts';
import { locateInSide } from './locate';
import { ResultEditor } from './ResultEditor';
import { useResolve } from './resolution';
import { SideHeading, sideName } from './sides';

const narrowEditor = { lineNumbersMinChars: 3, lineDecorationsWidth: 6 };

function useLines(text: string): string[] {
  return useMemo(() => text.split(/\r\n|\r|\n/), [text]);
}

interface VersionProps {
  stop: Stop;
  conflict: TextConflict;
  name: 'ours' | 'base' | 'theirs';
  result: string[];
  current: MarkedConflict | undefined;
}

function Version({ stop, conflict, name, result, current }: VersionProps) {
  const { t } = useTranslation('conflicts');
  const lines = useLines(conflict[name]);
  const title = name === 'base' ? t('base') : sideName(stop, name);
  return (
    <section className={`pane conflict-version ${name}`} aria-label={title}>
      {name === 'base' ? (
        <div className="conflict-heading base">
          <b>{title}</b>
          <span className="dim small ellipsis">{t(conflict.present.base ? 'baseHint' : 'noBase')}</span>
        </div>
      ) : (
        <SideHeading stop={stop} side={name} />
      )}
      <SourceView
        path={conflict.path}
        label={title}
        text={conflict[name]}
        options={narrowEditor}
        marked={current && locateInSide(lines, result, current, current[name])}
      />
    </section>
  );
}

/** Both sides and their base above, and the result that will be committed below. */
export function TextConflictEditor({ stop, conflict }: { stop: Stop; conflict: TextConflict }) {
  const { t } = useTranslation('conflicts');
  const { path, version, markerSize } = conflict;
  const draft = useConflictDraft(conflict);
  const text = draft?.text ?? conflict.result;
  const lines = useLines(text);
  const conflicts = useMemo(() => findConflicts(lines, markerSize), [lines, markerSize]);
  const [cursorLine, setCursorLine] = useState(1);
  const current = conflicts.find(({ end }) => end >= cursorLine) ?? conflicts.at(-1);
  const { resolve, isPending } = useResolve(conflict);
  const names = { ours: sideName(stop, 'ours'), theirs: sideName(stop, 'theirs') };
  const describe = (side: SideName) => [names[side], stop[side].commit?.subject].filter(Boolean).join(': ');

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
          { label: t('takeWhole', { name: names.ours }), run: () => resolve({ kind: 'side', side: 'ours' }) },
          {
            label: t('takeWhole', { name: names.theirs }),
            run: () => resolve({ kind: 'side', side: 'theirs' }),
          },
          draft !== undefined && { label: t('startOver'), run: () => dropDraft(conflict) },
        ]}
      >
        {draft && <Button onClick={save}>{t('save')}</Button>}
        <Button variant={current ? 'plain' : 'primary'} busy={isPending} onClick={markResolved}>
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
              <Version
                key={name}
                stop={stop}
                conflict={conflict}
                name={name}
                result={lines}
                current={current}
              />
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
            onCursorLine={setCursorLine}
            names={names}
            sides={conflict}
            file={{
              path,
              lines,
              markerSize,
              base: conflict.base,
              sides: { ours: describe('ours'), theirs: describe('theirs') },
            }}
          />
        </Panel>
      </Group>
    </div>
  );
}
