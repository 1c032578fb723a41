import { hashKey } from '@tanstack/react-query';
import { useLayoutEffect, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { DiffSubject } from '../../core/schemas/diff';
import { Button } from '../ui/Button';
import { Empty, Failure, Loading } from '../ui/States';
import { CommitMessage } from './CommitMessage';
import { whitespaceIgnored } from './choices';
import { DiffHeader } from './DiffHeader';
import { entriesOf } from './entry';
import { FileList } from './FileList';
import { useOutline } from './reads';
import { useReview } from './review';
import type { ShownView } from './slots';
import { diffPanels } from './slots';
import './diff.css';

function subjectOf(view: ShownView, parent: number): DiffSubject {
  if (view.kind === 'commit') return { kind: 'commit', id: view.id, parent };
  if (view.kind === 'compare') return { kind: 'compare', from: view.from, to: view.to };
  return view.kind === 'stash' ? view : { kind: 'working', staged: view.staged };
}

export function DiffView({ view }: { view: ShownView }) {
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
  const review = useReview(view.kind === 'compare' ? view.review : undefined);
  const ignoresWhitespace = whitespaceIgnored.useValue();

  const wanted = isOutdated || view.kind === 'stash' ? null : view;
  const isWantedHeldBack =
    wanted?.path !== undefined &&
    Boolean(outline?.heldBack) &&
    !entries.some(({ file }) => file.path === wanted.path);
  useLayoutEffect(() => {
    if (isWantedHeldBack) choose({ everyFile: true });
  }, [isWantedHeldBack]);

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
        review={review}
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
      <div ref={setList} className="pane-body diff-list" data-subject={shown}>
        {list && (
          <FileList key={shown} list={list} entries={entries} wanted={wanted} review={review}>
            {commit && subject.kind === 'commit' && <CommitMessage commit={commit} />}
            {entries.length === 0 && <Empty title={t('noChanges')} />}
          </FileList>
        )}
      </div>
    </div>
  );
}
