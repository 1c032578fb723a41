import { type LucideIcon, ShieldAlert, ShieldCheck, ShieldOff, ShieldQuestionMark, Tag } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { runAfter } from '../../core/api/idle';
import type { Signature } from '../../core/schemas/commit-facts';
import { type CommitDetails, shortId } from '../../core/schemas/git';
import { copyText } from '../app/desktop';
import { translateMessage } from '../app/language';
import { show } from '../app/navigation';
import { useRead, useRefsVersion } from '../app/queries';
import { useRepository } from '../app/window-state';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { visibleName } from '../ui/PathLabel';
import { ProgramOutput } from '../ui/States';
import { Time } from '../ui/Time';

const settleMs = 120;

const looks: Record<Signature['state'], [icon: LucideIcon, tone: string]> = {
  good: [ShieldCheck, 'ok'],
  'untrusted-key': [ShieldCheck, 'dim'],
  'unknown-key': [ShieldQuestionMark, 'dim'],
  unchecked: [ShieldQuestionMark, 'dim'],
  expired: [ShieldAlert, 'warn'],
  'expired-key': [ShieldAlert, 'warn'],
  'revoked-key': [ShieldAlert, 'bad'],
  bad: [ShieldAlert, 'bad'],
};

/** Turns true once a commit has stayed on screen for a moment, so that running down History starts no slow reads. */
export function useHasSettled(): boolean {
  const [hasSettled, setHasSettled] = useState(false);
  useEffect(() => runAfter(settleMs, () => setHasSettled(true)), []);
  return useRepository().readOnly?.code !== 'git_missing' && hasSettled;
}

/** The commit's id, author and date. */
export function Authorship({ commit }: { commit: CommitDetails }) {
  const { t } = useTranslation('diff');
  const { id, author, email, committer, date } = commit;
  const who = `${author} <${email}>`;
  return (
    <>
      <Button variant="quiet" className="mono" title={t('copyId')} onClick={() => copyText(id)}>
        {shortId(id)}
      </Button>
      <span
        className="author ellipsis selectable"
        title={committer === author ? who : t('committedBy', { author: who, committer })}
      >
        {visibleName(author)}
      </span>
      <Time className="when-roomy" date={date} />
      <Time className="when-narrow" date={date} short />
    </>
  );
}

function SignatureDialog({ signature, onClose }: { signature: Signature; onClose(): void }) {
  const { t } = useTranslation('diff');
  const { state, signer, key, detail } = signature;
  const output = translateMessage(detail);
  return (
    <Dialog title={t('signature.title')} onClose={onClose}>
      <p>{t(`signature.means.${state}`)}</p>
      {signer && <p>{t('signature.signer', { signer: visibleName(signer) })}</p>}
      {key && <p className="signature-key">{t('signature.key', { key })}</p>}
      {output && <ProgramOutput text={output} />}
    </Dialog>
  );
}

export function SignatureFact({ id }: { id: string }) {
  const { t } = useTranslation('diff');
  const { data, error } = useRead('history.signature', id, { enabled: useHasSettled() });
  const signature: Signature | null | undefined = error
    ? { state: 'unchecked', signer: '', key: '', detail: error.reason }
    : data;
  if (signature === undefined) return null;
  if (signature === null) {
    return (
      <span className="header-fact" title={t('signature.none')}>
        <ShieldOff />
        <span className="word">{t('signature.none')}</span>
      </span>
    );
  }
  const [Icon, tone] = looks[signature.state];
  return (
    <Button
      variant="quiet"
      className="header-fact"
      title={t(`signature.means.${signature.state}`)}
      onClick={() => openDialog((close) => <SignatureDialog signature={signature} onClose={close} />)}
    >
      <Icon className={tone} />
      <span className={tone === 'bad' ? tone : `word ${tone}`}>{t(`signature.is.${signature.state}`)}</span>
    </Button>
  );
}

export function FirstTagFact({ id }: { id: string }) {
  const { t } = useTranslation('diff');
  const version = useRefsVersion();
  const { data: tag, error } = useRead('history.firstTag', id, {
    enabled: useHasSettled() && version !== undefined,
    keepPrevious: true,
    version,
  });
  if (tag?.state === 'tagged') {
    return (
      <Button
        variant="quiet"
        className="header-fact first-tag"
        icon={Tag}
        title={t('firstTag.tagged', { name: tag.name })}
        onClick={() => show({ kind: 'commit', id: tag.commit })}
      >
        <span className="ellipsis">{visibleName(tag.name)}</span>
      </Button>
    );
  }
  const state = error ? 'unknown' : tag?.state;
  if (!state) return null;
  return (
    <span
      className="header-fact first-tag"
      title={error ? translateMessage(error.reason) : t(`firstTag.why.${state}`)}
    >
      <span className="ellipsis">{t(`firstTag.${state}`)}</span>
    </span>
  );
}
