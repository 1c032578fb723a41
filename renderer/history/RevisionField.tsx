import { useId } from 'react';
import { useTranslation } from 'react-i18next';
import { useRefs } from '../app/queries';
import { TextField } from '../ui/Field';

const suggestedAtMost = 50;

interface RevisionFieldProps {
  label: string;
  value: string;
  onValue(value: string): void;
  /** Its dialog opens with this field selected. */
  'data-autofocus'?: boolean;
}

/** Takes any revision, and suggests the newest branches and tags that match. */
export function RevisionField(props: RevisionFieldProps) {
  const { t } = useTranslation('history');
  const id = useId();
  const typed = props.value.toLowerCase();
  const suggested = (useRefs().data ?? []).filter(({ name }) => name.toLowerCase().includes(typed));
  return (
    <>
      <TextField {...props} list={id} placeholder={t('revisionHint')} spellCheck={false} />
      <datalist id={id}>
        {suggested.slice(0, suggestedAtMost).map(({ fullName, name }) => (
          <option key={fullName} value={name} />
        ))}
      </datalist>
    </>
  );
}
