import { hashKey } from '@tanstack/react-query';
import { useLayoutEffect, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { DiffSubject } from '../../core/schemas/diff';
import { Button } from '../ui/Button';
import { Empty, Failure, Loading } from '../ui/States';
import { CommitMessage } from './CommitMessage';
import { DiffHeader } from './DiffHeader';
import { entriesOf } from './entry';
import { FileList } from './FileList';
import { FindBox } from './FindBox';
import { FindContext, useFind } from './find';
import { whitespaceIgnored } from './preferences';
import { useOutline } from './queries';
import type { DiffPaneView } from './slots';
import { diffPanels } from './slots';
import { useViewedMarks } from './viewed-marks';
import './diff.css';

function subjectOf(view: DiffPaneView, parent: number): DiffSubject {
  if (view.kind === 'commit') return { kind: 'commit', id: view.id, parent };
  if (view.kind === 'compare') return { kind: 'compare', from: view.from, to: view.to };
  return view.kind === 'stash' ? view : { kind: 'working', staged: view.staged };
}

export function DiffView({ view }: { view: DiffPaneView }) {
  const { t } = useTranslation('diff');
  const [list, setList] = useState<HTMLElement | null>(null);
  const [choice, setChoice] = useState({ madeFor: '', parent: 0, everyFile: false });
  const identity = hashKey([subjectOf(view, 0)]);
  const { parent, everyFile } = choice.madeFor === identity ? choice : { parent: 0, everyFile: false };
  const choose = (change: Partial<typeof choice>) =>
    setChoice({ madeFor: identity, parent, everyFile, ...change });

  const query = useOutline(subjectOf(view, parent), everyFile);
  const { data: outline, isPlaceholderData: isOutdated } = query;
  const entries = useMemo(() => (outline ? entriesOf(outline) : []), [outline]);
  const marks = useViewedMarks(view.kind === 'compare' ? view.review : undefined);
  const find = useFind(subjectOf(view, parent), entries);
  const ignoresWhitespace = whitespaceIgnored.useValue();

  const target = isOutdated || view.kind === 'stash' ? null : view;
  const isTargetUnlisted =
    target?.path !== undefined &&
    Boolean(outline?.heldBack) &&
    !entries.some(({ file }) => file.path === target.path);
  useLayoutEffect(() => {
    if (isTargetUnlisted) choose({ everyFile: true });
  }, [isTargetUnlisted]);

  if (query.isError) return <Failure error={query.error} onRetry={() => void query.refetch()} />;
  if (!outline) return <Loading />;
  const { subject, commit, heldBack } = outline;
  const shown = hashKey([subject]);
  return (
    <div className="pane diff" aria-busy={isOutdated}>
      <DiffHeader
        view={view}
        outline={outline}
        entries={entries}
        marks={marks}
        onParent={(chosen) => choose({ parent: chosen })}
      />
      {ignoresWhitespace && subject.kind === 'working' && (
        <p className="banner small">
          {t('whitespaceBlocksStaging')}
          <Button className="push" onClick={() => whitespaceIgnored.set(false)}>
            {t('showWhitespace')}
          </Button>
        </p>
      )}
      {heldBack > 0 && (
        <p className="banner small">
          {t('held.files', { count: heldBack })}
          <Button className="push" busy={isOutdated} onClick={() => choose({ everyFile: true })}>
            {t('held.showFiles')}
          </Button>
        </p>
      )}
      <diffPanels.Outlet key={`panels ${shown}`} view={view} entries={entries} />
      <div className="above-diff-list">
        <FindBox find={find} floats />
      </div>
      <div ref={setList} className="pane-body diff-list" data-subject={shown}>
        {list && (
          <FindContext value={find.marks}>
            <FileList key={shown} list={list} entries={entries} target={target} marks={marks}>
              {commit && subject.kind === 'commit' && <CommitMessage commit={commit} />}
              {outline.isHistoryCut ? (
                <Empty title={t('historyCut')}>{t('historyCutHint')}</Empty>
              ) : (
                entries.length === 0 && <Empty title={t('noChanges')} />
              )}
            </FileList>
          </FindContext>
        )}
      </div>
    </div>
  );
}
