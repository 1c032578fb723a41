import './models.css';
import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import {
  defaultUrls,
  type ModelChoice,
  type Preset,
  presetNames,
  presets,
} from '../../core/schemas/providers';
import { useRead, useWrite } from '../app/queries';
import { useApi, useWindowState } from '../app/window-state';
import { SavedField, TextSetting } from '../settings/SettingFields';
import { Checkbox, SelectField } from '../ui/Field';
import { Failure, Loaded } from '../ui/States';
import { KeyField } from './KeyField';
import { type ModelCheck, ModelField } from './ModelField';
import { useModelStatus } from './model-status';

function presetOf({ provider, baseUrl }: ModelChoice): Preset {
  const isSame = (name: Preset) => presets[name].provider === provider && presets[name].baseUrl === baseUrl;
  return presetNames.find(isSame) ?? provider;
}

function ModelChoiceFields({ choice, isOwn }: { choice: ModelChoice; isOwn: boolean }) {
  const { t } = useTranslation('models');
  const { repository } = useWindowState();
  const { data: status, error } = useModelStatus();
  const choosing = useWrite('models.choose');
  const typing = useWrite('models.choose', { inlineError: true });
  const [lastCheck, setLastCheck] = useState<ModelCheck>(null);

  function choose(change: Partial<ModelChoice> | null, forRepository: boolean) {
    setLastCheck(null);
    choosing.mutate({ change, isOwn: forRepository });
  }

  function save(change: Partial<ModelChoice>) {
    setLastCheck(null);
    return typing.mutateAsync({ change, isOwn });
  }

  return (
    <>
      {repository && (
        <Checkbox
          label={t('ownChoice', { name: repository.name })}
          checked={isOwn}
          onValue={(wanted) => choose(wanted ? choice : null, true)}
        />
      )}
      <SelectField
        label={t('provider')}
        options={presetNames.map((value) => ({ value, label: t(`presets.${value}`) }))}
        value={presetOf(choice)}
        onValue={(name) => choose({ ...presets[name], model: '' }, isOwn)}
      />
      <SavedField
        label={t('baseUrl')}
        hint={t(defaultUrls[choice.provider] ? 'baseUrlOptional' : 'baseUrlHint')}
        placeholder={defaultUrls[choice.provider] || 'https://…/v1'}
        saved={choice.baseUrl}
        onSave={(baseUrl) => save({ baseUrl })}
      />
      {error && <Failure error={error} />}
      <KeyField url={status?.url ?? undefined} />
      <ModelField
        lastCheck={lastCheck}
        onCheck={setLastCheck}
        model={choice.model}
        onSave={(model) => save({ model })}
      />
      <TextSetting
        name="assistant.contextSize"
        scope={isOwn ? 'repository' : 'global'}
        label={t('contextSize')}
        hint={t('contextSizeHint')}
      />
    </>
  );
}

export function ModelSettings() {
  const { t } = useTranslation('models');
  const { repository } = useWindowState();
  const { data, refetch } = useModelStatus();
  const consent = useWrite('assistant.consent');
  const endpoint = data?.endpoint;
  const api = useApi();
  const { url, model } = endpoint ?? {};
  // The label below names where the model runs, which only the endpoint knows.
  useEffect(() => {
    if (url && model)
      api('assistant.locatedStatus', undefined).then(
        () => refetch(),
        () => refetch(),
      );
  }, [api, refetch, url, model]);
  return (
    <>
      {endpoint?.fromEnvironment && <p className="warn">{t('fromEnvironment', { ...endpoint })}</p>}
      <Loaded query={useRead('models.choice', undefined)}>
        {(chosen) => <ModelChoiceFields {...chosen} />}
      </Loaded>
      {repository && endpoint && !endpoint.fromEnvironment && (
        <Checkbox
          label={t('consent', { name: repository.name, url: endpoint.forwardsTo ?? endpoint.url })}
          hint={t('consentHint')}
          checked={data.consented}
          onValue={(given) => consent.mutate({ url: endpoint.url, given, forwardsTo: endpoint.forwardsTo })}
        />
      )}
      <TextSetting name="assistant.maxSteps" label={t('maxSteps')} />
      <TextSetting name="assistant.contextTokens" label={t('contextTokens')} />
    </>
  );
}
