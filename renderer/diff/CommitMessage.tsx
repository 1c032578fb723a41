import { useLayoutEffect, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { CommitDetails } from '../../core/schemas/git';
import { SourceView } from '../editor/SourceView';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';

/** A longer message would stall the page, so it opens in an editor. */
const longestInPlace = 20_000;
const longestPreview = 400;
/** The header's title may cut a longer subject short. */
const longestTitle = 100;
const wrapped = { wordWrap: 'on' } as const;

/** What the header's title leaves out of a commit's message: one line of it, and the rest on request. */
export function CommitMessage({ commit: { subject, message } }: { commit: CommitDetails }) {
  const { t } = useTranslation('diff');
  const [isWhole, setIsWhole] = useState(false);
  const [isCut, setIsCut] = useState(false);
  const line = useRef<HTMLParagraphElement>(null);
  const isTitleWhole = subject.length <= longestTitle && message.startsWith(subject);
  const body = (isTitleWhole ? message.slice(subject.length) : message)
    .replace(/^\s*\n/, '')
    .replaceAll('\r', '');
  useLayoutEffect(() => {
    const element = line.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setIsCut(element.scrollWidth > element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  if (body === '') return null;

  const openInEditor = () =>
    openDialog((close) => (
      <Dialog title={t('message.title')} wide onClose={close}>
        <div className="pane whole-message">
          <SourceView path="" label={t('message.title')} text={message} options={wrapped} />
        </div>
      </Dialog>
    ));
  return (
    <div className="commit-message" data-whole={isWhole}>
      <p ref={line} className={isWhole ? undefined : 'ellipsis'} tabIndex={isWhole ? 0 : undefined}>
        {isWhole ? body : body.slice(0, longestPreview)}
      </p>
      {(isWhole || isCut || body.length > longestPreview || body.includes('\n')) && (
        <Button
          variant="quiet"
          className="leading"
          title={isWhole ? undefined : t('message.whole')}
          aria-expanded={isWhole}
          onClick={body.length > longestInPlace ? openInEditor : () => setIsWhole(!isWhole)}
        >
          {t(isWhole ? 'message.less' : 'message.more')}
        </Button>
      )}
    </div>
  );
}
