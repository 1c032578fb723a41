import { useTranslation } from 'react-i18next';
import { SelectField } from '../ui/Field';
import { useRemotes } from './tracking';

/** A choice of remote, shown only when there is more than one. */
export function RemoteField({ value, onValue }: { value: string; onValue(remote: string): void }) {
  const { t } = useTranslation('network');
  const options = useRemotes().map(({ name }) => ({ value: name, label: name }));
  return (
    options.length > 1 && (
      <SelectField label={t('remote.field')} value={value} options={options} onValue={onValue} />
    )
  );
}
