import { useState } from 'react';
import { Refusal } from '../../core/schemas/refusal';
import type { SettingKey, Settings } from '../../core/schemas/settings';
import { isComposing } from '../app/keys';
import { notifyFailure } from '../app/notices';
import { useApi, useSettings } from '../app/window-state';
import { Checkbox, SelectField, TextField } from '../ui/Field';
import { Failure } from '../ui/States';

type KeyOf<Value> = { [Key in SettingKey]: Settings[Key] extends Value ? Key : never }[SettingKey];

interface SettingProps<Key> {
  name: Key;
  label: string;
  hint?: string;
  scope?: 'global' | 'repository';
}

export function SwitchSetting({ name, scope = 'global', ...text }: SettingProps<KeyOf<boolean>>) {
  const api = useApi();
  const save = (value: boolean) => api('settings.write', { key: name, value, scope }).catch(notifyFailure);
  return <Checkbox {...text} checked={useSettings()[name]} onValue={save} />;
}

export function ChoiceSetting<Key extends KeyOf<string>>({
  name,
  scope = 'global',
  options,
  ...text
}: SettingProps<Key> & { options: Record<Settings[Key], string> }) {
  const api = useApi();
  const choices = Object.entries<string>(options).map(([value, label]) => ({ value, label }));
  const save = (value: string) => api('settings.write', { key: name, value, scope }).catch(notifyFailure);
  return <SelectField<string> {...text} options={choices} value={useSettings()[name]} onValue={save} />;
}

interface SavedFieldProps {
  label: string;
  hint?: string;
  placeholder?: string;
  saved: string | number;
  onSave(typed: string): Promise<unknown>;
}

/** Saved on Enter or on leaving the field. A value that is refused stays in it, with the reason. */
export function SavedField({ saved, onSave, ...text }: SavedFieldProps) {
  const [edit, setEdit] = useState<{ of: typeof saved; typed: string; failure?: Refusal }>();
  // If the value is changed from elsewhere, drop what was typed.
  if (edit && edit.of !== saved) setEdit(undefined);

  async function save() {
    if (!edit) return;
    setEdit({ ...edit, failure: undefined });
    if (edit.typed === String(saved)) return;
    await onSave(edit.typed.trim()).catch((error) => setEdit({ ...edit, failure: Refusal.from(error) }));
  }

  return (
    <div>
      <TextField
        {...text}
        type={typeof saved === 'number' ? 'number' : 'text'}
        value={edit?.typed ?? String(saved)}
        onValue={(typed) => setEdit({ ...edit, of: saved, typed })}
        onBlur={save}
        onKeyDown={(event) => event.key === 'Enter' && !isComposing(event.nativeEvent) && save()}
      />
      {edit?.failure && <Failure error={edit.failure} />}
    </div>
  );
}

export function TextSetting({
  name,
  scope = 'global',
  ...text
}: SettingProps<KeyOf<string | number>> & { placeholder?: string }) {
  const api = useApi();
  const saved = useSettings()[name];
  const save = (typed: string) =>
    api('settings.write', {
      key: name,
      value: typeof saved === 'number' && typed ? Number(typed) : typed,
      scope,
    });
  return <SavedField {...text} saved={saved} onSave={save} />;
}
