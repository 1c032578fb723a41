import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { translateMessage } from '../app/language';
import { notifyFailure } from '../app/notices';
import { useRead } from '../app/queries';
import { SavedField } from '../settings/SettingFields';
import { Button } from '../ui/Button';
import { openDialog } from '../ui/Dialog';
import { matchingChoices, Picker } from '../ui/Picker';
import { Failure } from '../ui/States';

type Save = (model: string) => Promise<unknown>;

/** The last request made to the endpoint from Settings, or `null` once the settings have changed. */
export type ModelCheck = 'list' | 'test' | null;

interface ModelFieldProps {
  model: string;
  lastCheck: ModelCheck;
  onCheck(lastCheck: ModelCheck): void;
  onSave: Save;
}

function ModelPicker({ models, onSave, onClose }: { models: string[]; onSave: Save; onClose(): void }) {
  const { t } = useTranslation('models');
  const [search, setSearch] = useState('');
  const choices = models.map((id) => ({ id, text: id, run: () => onSave(id).catch(notifyFailure) }));
  const shown = matchingChoices(choices, search);
  return (
    <Picker
      title={t('pick')}
      placeholder={t('filter')}
      search={search}
      onSearch={setSearch}
      groups={{ [t('listed', { shown: shown.length, count: models.length })]: shown }}
      onClose={onClose}
    />
  );
}

/** Asks the endpoint nothing until a button is pressed. Closing the settings cancels what was asked. */
export function ModelField({ model, lastCheck, onCheck, onSave }: ModelFieldProps) {
  const { t } = useTranslation('models');
  const listing = useRead('models.list', undefined, { enabled: false });
  const testing = useRead('models.test', undefined, { enabled: false });
  const shown = listing.isFetching || testing.isFetching ? null : lastCheck;
  const failure = shown && { list: listing, test: testing }[shown].error;

  async function list() {
    onCheck('list');
    const { data, isSuccess } = await listing.refetch();
    if (isSuccess) openDialog((close) => <ModelPicker models={data} onSave={onSave} onClose={close} />);
  }

  function test() {
    onCheck('test');
    void testing.refetch();
  }

  return (
    <div className="model-field">
      <SavedField label={t('model')} placeholder={t('modelHint')} saved={model} onSave={onSave} />
      <Button busy={listing.isFetching} onClick={list}>
        {t('list')}
      </Button>
      <Button busy={testing.isFetching} onClick={test}>
        {t('test')}
      </Button>
      {failure && <Failure error={failure} />}
      {shown === 'test' && testing.isSuccess && (
        <p role="status" className={testing.data.callsTools ? 'ok' : 'warn'}>
          {translateMessage(testing.data.message)}
        </p>
      )}
    </div>
  );
}
