import { Info, TriangleAlert } from 'lucide-react';
import { useEffect, useMemo, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { useMonaco } from '../editor/monaco';
import { visibleName } from '../ui/PathLabel';
import { Failure, Loading } from '../ui/States';
import { FileHeader } from './FileHeader';
import { DrawingDiff } from './ImageDiff';
import { Lines, type LinesProps } from './lines/Lines';
import type { Stretch } from './lines/layout';
import { notesFor } from './notes';
import { useFileDiff } from './reads';
import type { Review } from './review';
import { WithoutLines } from './WithoutLines';

/** What the person has done to a file. It outlives the card, which goes when it scrolls out of sight. */
export interface CardState {
  isFolded?: boolean;
  anyway?: boolean;
  unfolded?: readonly Stretch[];
}

interface FileCardProps
  extends Pick<LinesProps, 'list' | 'entry' | 'isCurrent' | 'enterFrom' | 'onLeave' | 'handle'> {
  state: CardState | undefined;
  review: Review | null;
  /** The height to keep while it loads. */
  expectedHeight: number;
  onChange(change: CardState): void;
  onViewed(viewed: boolean): void;
  onFocus(): void;
}

const nothingUnfolded: Stretch[] = [];

export function FileCard({
  state = {},
  review,
  expectedHeight,
  onChange,
  onViewed,
  onFocus,
  ...props
}: FileCardProps) {
  const { t } = useTranslation('diff');
  const { entry, enterFrom } = props;
  const { file } = entry;
  const { isFolded = review?.isViewed(file) ?? false, anyway = false, unfolded = nothingUnfolded } = state;
  const monaco = useMonaco();
  const foldButton = useRef<HTMLButtonElement>(null);
  const query = useFileDiff(entry, { anyway, enabled: !isFolded });
  const diff =
    query.isError || (query.isPlaceholderData && query.data?.kind === 'held') ? undefined : query.data;
  const notes = useMemo(() => (diff ? notesFor(file, diff) : []), [file, diff, t]);
  const text = !isFolded && diff?.kind === 'text' && diff.runs.length > 0 ? diff : null;
  const isLoading = !isFolded && !query.isError && (!diff || (text !== null && !monaco));
  const takesFocusItself = enterFrom !== null && !isLoading && !text;

  useEffect(() => {
    if (takesFocusItself) foldButton.current?.focus();
  }, [takesFocusItself]);

  function body() {
    if (query.isError) return <Failure error={query.error} onRetry={() => void query.refetch()} />;
    if (!diff || isLoading) return <Loading />;
    if (!text || !monaco)
      return <WithoutLines file={file} diff={diff} onShow={() => onChange({ anyway: true })} />;
    const onUnfold = (stretch: Stretch) => onChange({ unfolded: [...unfolded, stretch] });
    return <Lines {...props} monaco={monaco} diff={text} unfolded={unfolded} onUnfold={onUnfold} />;
  }

  return (
    <article
      className="file-card"
      aria-label={visibleName(file.path)}
      aria-busy={isLoading}
      style={isLoading ? { height: expectedHeight } : undefined}
      onFocus={onFocus}
    >
      {entry.section && entry.opensSection && <h3 className="dim small">{t(`section.${entry.section}`)}</h3>}
      <FileHeader
        entry={entry}
        diff={diff}
        isFolded={isFolded}
        review={review}
        foldButton={foldButton}
        onFold={(folded) => onChange({ isFolded: folded })}
        onViewed={onViewed}
      />
      {!isFolded &&
        notes.map(({ text: note, isWarning }) => (
          <p key={note} className={isWarning ? 'file-note warning' : 'file-note'}>
            {isWarning ? <TriangleAlert className="warn" /> : <Info />}
            {note}
          </p>
        ))}
      {text?.isWhole && /\.svg$/i.test(file.path) && <DrawingDiff path={file.path} runs={text.runs} />}
      {!isFolded && body()}
    </article>
  );
}
