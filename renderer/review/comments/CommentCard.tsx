import { Check, Pencil, RotateCcw, Trash2 } from 'lucide-react';
import { lazy, Suspense, useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { keepBusy } from '../../../core/api/idle';
import { linesLabel } from '../../../core/schemas/citation';
import { shortId } from '../../../core/schemas/git';
import type { ResolvedReview } from '../../../core/schemas/reading-plan';
import { notify } from '../../app/notices';
import { useStatus, useWrite } from '../../app/queries';
import { Button, IconButton } from '../../ui/Button';
import { visibleName } from '../../ui/PathLabel';
import { Time } from '../../ui/Time';
import { deleteComment, resolveComment, type, wantComment } from './actions';
import { CommentEditor } from './CommentEditor';
import { type PlacedComment, useCommentsState } from './placed';
import './comments.css';

const CommentBody = lazy(async () => ({ default: (await keepBusy(import('./CommentBody'))).CommentBody }));

interface CommentCardProps {
  review: ResolvedReview;
  comment: PlacedComment;
  /** Its lines are just above it. Otherwise it quotes them. */
  isUnderLines: boolean;
  /** Takes the focus when the card gives it up. */
  onLeave?: (() => void) | undefined;
}

function Code({ lines, sign }: { lines: readonly string[]; sign?: '+' | '-' }) {
  return (
    <pre className="comment-code" data-sign={sign}>
      {lines.map((line, index) => (
        <span key={String(index)}>{`${line}\n`}</span>
      ))}
    </pre>
  );
}

function Suggestion({
  review,
  comment,
  suggestion,
}: Pick<CommentCardProps, 'review' | 'comment'> & { suggestion: string }) {
  const { t } = useTranslation('comments');
  const apply = useWrite('comments.apply');
  const { branch, head } = useStatus().data ?? {};
  const isCheckedOut = (review.kind === 'branch' && branch === review.name) || head === review.to;
  function run({ currentTarget }: { currentTarget: Element }) {
    // A busy button is disabled, and would drop the focus.
    currentTarget.closest<HTMLElement>('.comment')?.focus({ preventScroll: true });
    apply.mutate({ review: review.name, id: comment.id }, { onSuccess: () => notify(t('applied')) });
  }
  return (
    <div className="suggestion">
      <header className="line dim small">
        {t('suggestion')}
        {isCheckedOut && !comment.isOutdated && (
          <Button className="push" variant="quiet" busy={apply.isPending} onClick={run}>
            {t('apply')}
          </Button>
        )}
      </header>
      <Code lines={comment.anchor.lines} sign="-" />
      {suggestion !== '' && <Code lines={suggestion.split('\n')} sign="+" />}
    </div>
  );
}

/** Scrolls to the card, and gives it or its editor the focus, when it is asked for. */
function useArrival(id: string) {
  const card = useRef<HTMLElement>(null);
  const wanted = useCommentsState(({ wanted }) => (wanted?.id === id ? wanted : null));
  useEffect(() => {
    if (!wanted) return;
    // The list first brings the file to its top, and the editor then makes room for the card.
    let frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame(() => {
        const fields = [...(card.current?.querySelectorAll('textarea') ?? [])];
        const field = fields.find(({ value }) => value !== '') ?? fields[0];
        const { top = 0, bottom = 0 } = card.current?.getBoundingClientRect() ?? {};
        if (top < innerHeight / 3 || bottom > innerHeight - 40)
          card.current?.scrollIntoView({ block: 'center' });
        if (wanted.takesFocus) (field ?? card.current)?.focus({ preventScroll: true });
        field?.setSelectionRange(field.value.length, field.value.length);
        useCommentsState.setState({ wanted: null });
      });
    });
    return () => cancelAnimationFrame(frame);
  }, [wanted]);
  return card;
}

export function CommentCard({ review, comment, isUnderLines, onLeave }: CommentCardProps) {
  const { t } = useTranslation('comments');
  const { id, text, anchor, place, isResolved, isOutdated } = comment;
  const own = useCommentsState(({ typed }) => typed[id]);
  const typed = (own === undefined ? comment.typing : own) ?? (text ? null : { body: '', suggestion: null });
  const card = useArrival(id);
  const where = place ?? anchor;
  const lines = t(where.side === 'old' ? 'oldLines' : 'lines', {
    count: where.endLine - where.startLine + 1,
    lines: linesLabel(where),
  });
  const suggestion = typed ? null : (text?.suggestion ?? null);
  const isFolded = isResolved && !typed;

  function edit() {
    type(review, id, text);
    wantComment(id, true);
  }

  function remove() {
    deleteComment(review, id, t('deleted'));
    onLeave?.();
  }

  return (
    <section
      ref={card}
      role="note"
      tabIndex={-1}
      className={isFolded ? 'comment stack resolved' : 'comment stack'}
      aria-label={t('label', { lines })}
      // The menu of the diff's lines is not for the card's own text.
      onContextMenu={(event) => event.stopPropagation()}
    >
      <header className="line small">
        <span className="dim">
          {place ? lines : `${visibleName(anchor.path)}:${linesLabel(anchor)} @ ${shortId(anchor.commit)}`}
        </span>
        {isOutdated && <span className="tag warn">{t('outdated')}</span>}
        {isResolved && <span className="tag ok">{t('resolved')}</span>}
        {isFolded ? (
          <span className="ellipsis">{text?.body}</span>
        ) : (
          text && <Time className="dim" date={comment.createdAt} />
        )}
        {!typed && (
          <span className="push line tools">
            <Button
              variant="quiet"
              icon={isResolved ? RotateCcw : Check}
              onClick={() => resolveComment(review, id, !isResolved)}
            >
              {t(isResolved ? 'reopen' : 'resolve')}
            </Button>
            <IconButton icon={Pencil} label={t('edit')} onClick={edit} />
            <IconButton icon={Trash2} label={t('delete')} onClick={remove} />
          </span>
        )}
      </header>
      {!isFolded && !isUnderLines && suggestion === null && <Code lines={anchor.lines} />}
      {typed && (
        <CommentEditor {...{ review, comment, typed }} onDone={onLeave ?? (() => card.current?.focus())} />
      )}
      {!typed && !isFolded && text?.body && (
        <Suspense fallback={<p>{text.body}</p>}>
          <CommentBody body={text.body} citations={comment.citations} />
        </Suspense>
      )}
      {!isFolded && suggestion !== null && <Suggestion {...{ review, comment, suggestion }} />}
    </section>
  );
}
