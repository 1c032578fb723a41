import { X } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { UndoneMessage } from '../../core/schemas/changes';
import { Button, IconButton } from '../ui/Button';
import { changeDraft, isBlank, type MessageParts, splitMessage } from './draft';

/** Offers an undone commit's message when the box already holds a draft. Using it keeps the draft below it. */
export function UndoneOffer({ undone, typed }: { undone: UndoneMessage; typed: MessageParts }) {
  const { t } = useTranslation('changes');
  const { summary, description } = splitMessage(undone.text);
  if (isBlank(typed)) return null;
  const kept = [description, typed.summary, typed.description].filter((part) => part.trim()).join('\n\n');
  return (
    <div className="undone-offer line small" role="status">
      <span className="dim ellipsis" title={undone.text}>
        {t('undone.offer', { summary })}
      </span>
      <Button
        variant="quiet"
        className="push leading"
        title={t('undone.useHint')}
        onClick={() => changeDraft({ typed: { summary, description: kept }, undoneSeen: undone.entry })}
      >
        {t('undone.use')}
      </Button>
      <IconButton
        icon={X}
        label={t('suggest.keep')}
        onClick={() => changeDraft({ undoneSeen: undone.entry })}
      />
    </div>
  );
}
