import { hashKey } from '@tanstack/react-query';
import { useLayoutEffect, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { automaticMerge } from '../../core/schemas/diff';
import { Button } from '../ui/Button';
import { Empty, Failure, Loading } from '../ui/States';
import { DiffHeader } from './DiffHeader';
import { entriesOf } from './entry';
import { FileList } from './FileList';
import { FindBox } from './FindBox';
import { FindContext, useFind } from './find';
import { whitespaceIgnored } from './preferences';
import { subjectOf, useOutline } from './queries';
import type { DiffPaneView } from './slots';
import { diffPanels } from './slots';
import './diff.css';

export function DiffView({ view }: { view: DiffPaneView }) {
  const { t } = useTranslation('diff');
  const [list, setList] = useState<HTMLElement | null>(null);
  const [wholeListFor, setWholeListFor] = useState('');
  const identity = hashKey([subjectOf(view)]);
  const everyFile = wholeListFor === identity;
  const listEveryFile = () => setWholeListFor(identity);

  const query = useOutline(subjectOf(view), everyFile);
  const { data: outline, isPlaceholderData: isOutdated } = query;
  const entries = useMemo(() => (outline ? entriesOf(outline) : []), [outline]);
  const find = useFind(subjectOf(view), entries);
  const ignoresWhitespace = whitespaceIgnored.useValue();

  const target = isOutdated || view.kind === 'stash' ? null : view;
  const isTargetUnlisted =
    target?.path !== undefined &&
    Boolean(outline?.heldBack) &&
    !entries.some(({ file }) => file.path === target.path);
  useLayoutEffect(() => {
    if (isTargetUnlisted) listEveryFile();
  }, [isTargetUnlisted]);

  if (query.isError) return <Failure error={query.error} onRetry={() => void query.refetch()} />;
  if (!outline) return <Loading />;
  const { subject, heldBack } = outline;
  const shown = hashKey([subject]);
  return (
    <div className="pane diff" aria-busy={isOutdated}>
      <DiffHeader view={view} outline={outline} entries={entries} />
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
          <Button className="push" busy={isOutdated} onClick={listEveryFile}>
            {t('held.showFiles')}
          </Button>
        </p>
      )}
      {!(subject.kind === 'commit' && subject.parent === automaticMerge) && (
        <diffPanels.Outlet key={`panels ${shown}`} view={view} entries={entries} />
      )}
      <div className="above-diff-list">
        <FindBox find={find} floats />
      </div>
      <div ref={setList} className="pane-body diff-list" data-subject={shown}>
        {list && (
          <FindContext value={find.marks}>
            <FileList key={shown} list={list} entries={entries} target={target} marks={null}>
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
