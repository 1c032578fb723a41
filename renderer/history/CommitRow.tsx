import { memo } from 'react';
import { useTranslation } from 'react-i18next';
import { type Commit, type Ref, shortId } from '../../core/schemas/git';
import type { SymbolEvent } from '../../core/schemas/history';
import { commitRowMarks } from '../app/slots';
import { visibleName } from '../ui/PathLabel';
import { Time } from '../ui/Time';
import { GraphCell, laneColour } from './GraphCell';
import type { GraphRow } from './lanes';
import { RefLabels } from './RefLabels';
import { SymbolEventTag } from './SymbolEventTag';

interface CommitRowProps {
  id: string;
  /** Until its details have been read, only the id shows. */
  commit: Commit | undefined;
  event: SymbolEvent | undefined;
  graph: GraphRow | undefined;
  laneCount: number;
  refs: Ref[] | undefined;
  isMerge: boolean;
  isHead: boolean;
  isDetachedHead: boolean;
}

const longestWholeName = 12;

/** In a narrow pane a long name is only its first word, which reads better than a name cut in the middle. */
function Author({ name }: { name: string }) {
  const cut = name.length > longestWholeName ? name.indexOf(' ', 3) : -1;
  return (
    <span className="author dim small ellipsis" title={name}>
      {cut < 0 ? name : name.slice(0, cut)}
      {cut >= 0 && <span className="if-roomy">{name.slice(cut)}</span>}
    </span>
  );
}

/** What a row of History shows. Moving the selection draws none of them again. */
export const CommitRow = memo(function CommitRow(props: CommitRowProps) {
  const { id, commit, event, graph, laneCount, refs, isMerge, isHead, isDetachedHead } = props;
  const { t } = useTranslation('history');
  const subject = commit && (visibleName(commit.subject.replaceAll('\t', ' ')) || t('noSubject'));
  return (
    <>
      {graph && <GraphCell row={graph} laneCount={laneCount} isMerge={isMerge} isHead={isHead} />}
      <commitRowMarks.Outlet id={id} />
      {event && <SymbolEventTag event={event} />}
      {!event && (refs || isDetachedHead) && (
        <RefLabels
          refs={refs ?? []}
          isDetachedHead={isDetachedHead}
          colour={graph && laneColour(graph.dot)}
        />
      )}
      {commit ? (
        <>
          <span className="subject ellipsis" title={`${subject}\n${commit.author} · ${shortId(id)}`}>
            {subject}
          </span>
          <Author name={visibleName(commit.author)} />
          <Time className="dim small" date={commit.date} short />
        </>
      ) : (
        <span className="dim mono">{shortId(id)}</span>
      )}
    </>
  );
});
