import { Info, TriangleAlert } from 'lucide-react';
import { memo, use, useEffect, useMemo, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import type { Fold } from '../../core/schemas/reading-plan';
import { encodingMenu } from '../app/encoding-menu';
import { useMonaco } from '../editor/monaco';
import { Button } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { visibleName } from '../ui/PathLabel';
import { Failure, Loading } from '../ui/States';
import { useStableCallback } from '../ui/stable-callback';
import { useTurn } from '../ui/turns';
import { FileHeader } from './FileHeader';
import { FileSummary } from './FileSummary';
import { FindContext } from './find';
import { SvgDiff } from './ImageDiff';
import { Lines, type LinesProps } from './lines/Lines';
import type { ContextRange } from './lines/layout';
import { notesFor } from './notes';
import { useFileDiff } from './queries';
import { useUnfoldRequest } from './target-line';

/**
 * How the user has folded or unfolded a file. The list keeps it, since a card is unmounted when it scrolls
 * away.
 */
export interface CardState {
  isFolded?: boolean;
  anyway?: boolean;
  unfolded?: readonly ContextRange[];
  opened?: readonly Fold[];
}

interface FileCardProps
  extends Pick<LinesProps, 'list' | 'entry' | 'isCurrent' | 'enterFrom' | 'onLeave' | 'handle'> {
  state: CardState | undefined;
  /** Absent outside a review. */
  isViewed: boolean | undefined;
  /** Where it lies in the list. Its editors follow when that changes. */
  top: number;
  /** It waits for the other cards before it builds its editors. */
  takesTurns: boolean;
  /** The height to keep while it loads. */
  expectedHeight: number;
  onChange(change: CardState): void;
  onViewed(viewed: boolean): void;
  onFocus(): void;
}

const nothingUnfolded: ContextRange[] = [];
const nothingOpened: Fold[] = [];

const Card = memo(
  ({
    state = {},
    isViewed,
    top: _top,
    takesTurns,
    expectedHeight,
    onChange,
    onViewed,
    onFocus,
    ...props
  }: FileCardProps) => {
    const { t } = useTranslation('diff');
    const { entry, enterFrom } = props;
    const { file } = entry;
    const { isFolded = isViewed ?? false, anyway = false, unfolded = nothingUnfolded } = state;
    const monaco = useMonaco();
    const foldButton = useRef<HTMLButtonElement>(null);
    const query = useFileDiff(entry, { anyway, enabled: !isFolded });
    const diff =
      query.isError || (query.isPlaceholderData && query.data?.kind === 'held') ? undefined : query.data;
    const notes = useMemo(() => (diff ? notesFor(file, diff) : []), [file, diff, t]);
    const text = !isFolded && diff?.kind === 'text' && diff.runs.length > 0 ? diff : null;
    const isWaiting = useTurn(takesTurns && text !== null && monaco !== undefined);
    const isLoading = !isFolded && !query.isError && (!diff || isWaiting || (text !== null && !monaco));
    const takesFocusItself = enterFrom !== null && !isLoading && !text;

    useEffect(() => {
      if (takesFocusItself) foldButton.current?.focus();
    }, [takesFocusItself]);

    const match = use(FindContext).current;
    useEffect(() => {
      if (match?.key === entry.key && diff?.kind === 'held') onChange({ anyway: true });
    }, [match, diff?.kind]);
    useUnfoldRequest(file.path, () => onChange({ isFolded: false, anyway: true }));

    function body() {
      if (query.isError) return <Failure error={query.error} onRetry={() => void query.refetch()} />;
      if (!diff || isLoading) return <Loading />;
      if (!text || !monaco)
        return <FileSummary file={file} diff={diff} onShow={() => onChange({ anyway: true })} />;
      const onUnfold = (range: ContextRange) => onChange({ unfolded: [...unfolded, range] });
      const { opened = nothingOpened } = state;
      const onToggleFold = (fold: Fold) =>
        onChange({ opened: [...new Set(opened).symmetricDifference(new Set([fold]))] });
      return <Lines {...props} {...{ monaco, unfolded, onUnfold, opened, onToggleFold }} diff={text} />;
    }

    return (
      <article
        className="file-card"
        aria-label={visibleName(file.path)}
        aria-busy={isLoading}
        style={isLoading ? { height: expectedHeight } : undefined}
        onFocus={onFocus}
      >
        {entry.section && entry.opensSection && (
          <h3 className="dim small">{t(`section.${entry.section}`)}</h3>
        )}
        <FileHeader
          entry={entry}
          diff={diff}
          isFolded={isFolded}
          isViewed={isViewed}
          foldButton={foldButton}
          onFold={(folded) => onChange({ isFolded: folded })}
          onViewed={onViewed}
        />
        {!isFolded &&
          notes.map(({ text: note, isWarning, encoding }) => (
            <p key={note} className={isWarning ? 'file-note warning' : 'file-note'}>
              {isWarning ? <TriangleAlert className="warn" /> : <Info />}
              {note}
              {encoding && (
                <MenuButton items={() => encodingMenu(file.path, encoding)}>
                  <Button variant="quiet">{t('note.readAs')}</Button>
                </MenuButton>
              )}
            </p>
          ))}
        {text?.isWhole && /\.svg$/i.test(file.path) && <SvgDiff path={file.path} runs={text.runs} />}
        {!isFolded && body()}
      </article>
    );
  },
);

/** The list is drawn at each step of a scroll, with new handlers. A card is drawn again only if more than those changed. */
export function FileCard({ onChange, onViewed, onFocus, onLeave, ...props }: FileCardProps) {
  return (
    <Card
      {...props}
      onChange={useStableCallback(onChange)}
      onViewed={useStableCallback(onViewed)}
      onFocus={useStableCallback(onFocus)}
      onLeave={useStableCallback(onLeave)}
    />
  );
}
