import { Sparkle, Square } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { notifyFailure } from '../app/notices';
import type { SummaryButtonProps } from '../changes/slots';
import { IconButton } from '../ui/Button';
import { draftCommitMessage, useDraftRequests } from './commit-draft';
import { showSent } from './SentRequests';
/** Asks the assistant for a message. Pressed again, it stops. */
export function SuggestButton({ enabled, onSuggested }: SummaryButtonProps) {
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

  useCommand({
    id: 'changes.suggest',
    title: t('suggest.ask'),
    menu: 'repository',
    enabled,
    revealsPane: true,
    run: toggle,
  });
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
