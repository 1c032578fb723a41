import { Sparkle, Square } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { draftCommitMessage, useDraftRequests } from '../assistant/commit-draft';
import { showSent } from '../assistant/SentRequests';
import { Button, IconButton } from '../ui/Button';
import { notifyFailure } from '../ui/notices';
import { ProgramOutput } from '../ui/States';

/** Asks the assistant for a message. Pressed again, it stops. */
export function SuggestButton({
  enabled,
  onSuggested,
}: {
  enabled: boolean;
  onSuggested(text: string): void;
}) {
  const { t } = useTranslation(['changes', 'models']);
  const { requests } = useDraftRequests();
  const [asking, setAsking] = useState<AbortController | null>(null);
  useEffect(() => () => asking?.abort(), [asking]);

  async function toggle() {
    if (asking) return setAsking(null);
    const controller = new AbortController();
    setAsking(controller);
    try {
      const text = await draftCommitMessage(controller.signal);
      if (!controller.signal.aborted && text) onSuggested(text);
    } catch (error) {
      if (!controller.signal.aborted) notifyFailure(error);
    }
    setAsking((current) => (current === controller ? null : current));
  }

  useCommand({ id: 'changes.suggest', title: t('suggest.ask'), menu: 'repository', enabled, run: toggle });
  useCommand({
    id: 'changes.showSent',
    title: t('models:sent.forDraft'),
    menu: 'repository',
    enabled: requests.length > 0,
    run: () => showSent(requests),
  });
  return (
    <IconButton
      className={asking ? 'commit-suggest asking' : 'commit-suggest'}
      icon={asking ? Square : Sparkle}
      label={t(asking ? 'suggest.stop' : 'suggest.ask')}
      disabled={!enabled && !asking}
      onClick={toggle}
    />
  );
}

/** A drafted message that waits beside a typed one. */
export function Suggestion({ text, onUse, onDismiss }: { text: string; onUse(): void; onDismiss(): void }) {
  const { t } = useTranslation('changes');
  return (
    <section className="commit-aside" aria-label={t('suggest.title')}>
      <ProgramOutput text={text} />
      <div className="line">
        <Button variant="primary" onClick={onUse}>
          {t('suggest.use')}
        </Button>
        <Button className="push" onClick={onDismiss}>
          {t('suggest.keep')}
        </Button>
      </div>
    </section>
  );
}
