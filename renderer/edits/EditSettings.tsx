import './edits.css';
import { useTranslation } from 'react-i18next';
import { approvalModeSchema } from '../../core/schemas/edit';
import { useRead, useWrite } from '../app/queries';
import { useSettings, useWindowState } from '../app/window-state';
import { SwitchSetting, TextSetting } from '../settings/SettingFields';
import { Loaded } from '../ui/States';
import { CheckCommands } from './CheckCommands';

function ApprovalModes() {
  const { t } = useTranslation('edits');
  const chosen = useSettings()['edits.approval'];
  const { mutate } = useWrite('settings.write');
  return (
    <fieldset className="approval-modes">
      <legend>{t('settings.approval')}</legend>
      {approvalModeSchema.options.map((value) => (
        <label key={value}>
          <input
            type="radio"
            name="approval"
            checked={value === chosen}
            onChange={() => mutate({ key: 'edits.approval', value, scope: 'repository' })}
          />
          {t(`settings.mode.${value}`)}{' '}
          <span className={value === 'auto' ? 'warn small' : 'dim small'}>
            {t(`settings.modeHint.${value}`)}
          </span>
        </label>
      ))}
    </fieldset>
  );
}

function Details() {
  const { t } = useTranslation('edits');
  return (
    <>
      <ApprovalModes />
      <SwitchSetting
        name="edits.commitCheckpoints"
        scope="repository"
        label={t('commit', { count: 2 })}
        hint={t('settings.commitHint')}
      />
      <TextSetting name="edits.timeLimitSeconds" scope="repository" label={t('settings.timeLimit')} />
      <TextSetting
        name="edits.repairRounds"
        scope="repository"
        label={t('settings.repairRounds')}
        hint={t('settings.repairHint')}
      />
      <Loaded query={useRead('edits.setup', undefined)}>{(setup) => <CheckCommands setup={setup} />}</Loaded>
    </>
  );
}

export function EditSettings() {
  const { t } = useTranslation('edits');
  const { repository, settings } = useWindowState();
  if (!repository) return <p className="dim">{t('settings.noRepository')}</p>;
  return (
    <>
      <SwitchSetting
        name="edits.enabled"
        scope="repository"
        label={t('settings.enabled', { name: repository.name })}
        hint={t('settings.enabledHint')}
      />
      {settings['edits.enabled'] && <Details />}
    </>
  );
}
