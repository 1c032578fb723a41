import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { CommitDetails } from '../../core/schemas/git';
import { SourceView } from '../editor/SourceView';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';

const firstLines = /^(?:.{0,300}\n?){0,6}/;
/** A longer message would stall the page, so it opens in an editor. */
const longestInPlace = 20_000;
const longestTitle = 120;
const wrapped = { wordWrap: 'on' } as const;

/** What the header's title leaves out of a commit's message. */
export function CommitMessage({ commit: { subject, message } }: { commit: CommitDetails }) {
  const { t } = useTranslation('diff');
  const [isWhole, setIsWhole] = useState(false);
  const isTitleWhole = subject.length <= longestTitle && message.startsWith(subject);
  const body = (isTitleWhole ? message.slice(subject.length) : message)
    .replace(/^\s*\n/, '')
    .replaceAll('\r', '');
  const shown = isWhole ? body : (firstLines.exec(body)?.[0] ?? '');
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
    <div className="commit-message">
      <p>{shown.trimEnd()}</p>
      {shown !== body && (
        <Button
          variant="quiet"
          className="leading"
          onClick={body.length > longestInPlace ? openInEditor : () => setIsWhole(true)}
        >
          {t('message.more')}
        </Button>
      )}
    </div>
  );
}
