import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { isComposing } from '../app/keys';
import { useRead, useWrite } from '../app/queries';
import { Button } from '../ui/Button';
import { TextField } from '../ui/Field';
import { Failure } from '../ui/States';

/** Saved on Enter or on leaving the field, like the settings beside it. A saved key is never read back. */
export function KeyField({ url = '' }: { url?: string }) {
  const { t } = useTranslation('models');
  const [key, setKey] = useState('');
  const source = useRead('assistant.keySource', { url }, { enabled: url !== '', dependsOn: ['config'] }).data;
  const saving = useWrite('assistant.saveKey', { inlineError: true });
  const removing = useWrite('assistant.removeKey');
  const isSaved = source === 'keychain' || source === 'memory';
  const save = () => key && !saving.isPending && saving.mutate({ url, key }, { onSuccess: () => setKey('') });
  return (
    <div>
      <TextField
        label={t('key')}
        type="password"
        autoComplete="off"
        placeholder={isSaved ? '••••••••••••' : ''}
        readOnly={!url || source === 'environment'}
        hint={
          <span className="line">
            <span className={source === 'memory' ? 'warn' : ''}>
              {url ? source && t(`keySource.${source}`, { url }) : t('endpointFirst')}
            </span>
            {isSaved && (
              <Button variant="quiet" className="push" onClick={() => removing.mutate({ url })}>
                {t('removeKey')}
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
