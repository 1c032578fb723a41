import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { isComposing } from '../app/keys';
import { useRead, useWrite } from '../app/queries';
import { useWindowState } from '../app/window-state';
import { TextSetting } from '../settings/SettingFields';
import { Button } from '../ui/Button';
import { Checkbox, TextField } from '../ui/Field';
import { Failure } from '../ui/States';
import { useModelStatus } from './model-status';

/** Saved on Enter or on leaving the field, like the settings beside it. A saved key is never read back. */
function KeyField({ url = '' }: { url?: string }) {
  const { t } = useTranslation('assistant');
  const [key, setKey] = useState('');
  const source = useRead('assistant.keySource', { url }, { enabled: url !== '', dependsOn: ['config'] }).data;
  const saving = useWrite('assistant.saveKey', { ownFailure: true });
  const removing = useWrite('assistant.removeKey');
  const isSaved = source === 'keychain' || source === 'memory';
  const save = () => key && !saving.isPending && saving.mutate({ url, key }, { onSuccess: () => setKey('') });
  return (
    <div>
      <TextField
        label={t('settings.key')}
        type="password"
        autoComplete="off"
        placeholder={isSaved ? '••••••••••••' : ''}
        readOnly={!url || source === 'environment'}
        hint={
          <span className="line">
            <span className={source === 'memory' ? 'warn' : ''}>
              {url ? source && t(`settings.keySource.${source}`, { url }) : t('settings.endpointFirst')}
            </span>
            {isSaved && (
              <Button variant="quiet" className="push" onClick={() => removing.mutate({ url })}>
                {t('settings.removeKey')}
              </Button>
            )}
          </span>
        }
        value={key}
        onValue={setKey}
        onBlur={save}
        onKeyDown={(event) => event.key === 'Enter' && !isComposing(event.nativeEvent) && save()}
      />
      {saving.error && <Failure error={saving.error} />}
    </div>
  );
}

export function AssistantSettings() {
  const { t } = useTranslation('assistant');
  const { repository } = useWindowState();
  const { data, error } = useModelStatus();
  const consent = useWrite('assistant.consent');
  const endpoint = data?.endpoint;
  return (
    <>
      {endpoint?.fromEnvironment && <p className="warn">{t('settings.fromEnvironment', { ...endpoint })}</p>}
      <TextSetting
        name="assistant.baseUrl"
        label={t('settings.baseUrl')}
        hint={t('settings.baseUrlHint')}
        placeholder="http://localhost:11434/v1"
      />
      {error && <Failure error={error} />}
      <TextSetting name="assistant.model" label={t('settings.model')} hint={t('settings.modelHint')} />
      <KeyField url={endpoint?.url} />
      <TextSetting name="assistant.maxSteps" label={t('settings.maxSteps')} />
      {repository && endpoint && !endpoint.fromEnvironment && (
        <Checkbox
          label={t('settings.consent', { name: repository.name, url: endpoint.url })}
          hint={t('settings.consentHint')}
          checked={data.consented}
          onValue={(given) => consent.mutate({ url: endpoint.url, given })}
        />
      )}
    </>
  );
}
