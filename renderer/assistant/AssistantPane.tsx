import { keepBusy } from '../../core/api/idle';
import { openSettings } from '../settings/SettingsDialog';
import './assistant.css';
import './jobs.css';
import { ChevronDown, SquarePen } from 'lucide-react';
import { lazy, Suspense } from 'react';
import { useTranslation } from 'react-i18next';
import { useApi, useSettings } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { Loading } from '../ui/States';
import { Composer } from './Composer';
import { revealComposer } from './draft';
import { useModelStatus } from './model-status';
import { Starters } from './Starters';
import { newConversation, useTurns } from './turns';

const Transcript = lazy(async () => ({ default: (await keepBusy(import('./Transcript'))).Transcript }));

function SharingMenu() {
  const { t } = useTranslation('assistant');
  const api = useApi();
  const shares = useSettings()['sharing.content'];
  const { data, isPending } = useModelStatus();
  const model = data?.endpoint?.model ?? (!isPending && t('noModel'));
  return (
    <MenuButton
      items={() => [
        {
          label: t('shareContent'),
          checked: shares,
          run: () => api('settings.write', { key: 'sharing.content', value: !shares, scope: 'repository' }),
        },
        'separator',
        { label: t('modelSettings'), detail: data?.endpoint?.url, run: () => openSettings('assistant') },
      ]}
    >
      <Button variant="quiet" className="push sharing" title={data?.endpoint?.url}>
        <span className="ellipsis">
          {shares ? t('sharingOn') : <span className="warn">{t('sharingOff')}</span>}
          {model && ` · ${model}`}
        </span>
        <ChevronDown />
      </Button>
    </MenuButton>
  );
}

export function AssistantPane() {
  const { t } = useTranslation('assistant');
  const isEmpty = useTurns(({ turns }) => turns.length === 0);
  return (
    <>
      <header className="pane-head assistant-head">
        <h2>{t('title')}</h2>
        <SharingMenu />
        <IconButton
          icon={SquarePen}
          label={t('newConversation')}
          disabled={isEmpty}
          onClick={() => {
            newConversation();
            revealComposer();
          }}
        />
      </header>
      <Suspense fallback={<Loading />}>{isEmpty ? <Starters /> : <Transcript />}</Suspense>
      <Composer />
    </>
  );
}
