import { Cloud } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { copyText } from '../app/desktop';
import { useRead } from '../app/queries';
import { RefSection } from '../refs/RefSection';
import { checkOutPullRequest } from './PullRequestDialog';
import { confirmRemoveRemote, openRemoteDialog } from './RemoteDialogs';
import { fetchFrom, push } from './sync-actions';
import { useTracking } from './tracking';

export function RemotesSection() {
  const { t } = useTranslation('network');
  const { data: remotes, error } = useRead('remote.list', undefined);
  const { canPush } = useTracking();
  const add = { label: t('remote.add'), run: () => openRemoteDialog() };
  useCommand({ id: 'remote.add', title: add.label, menu: 'repository', run: add.run });

  return (
    <RefSection
      id="remotes"
      title={t('remote.title')}
      items={remotes}
      error={error}
      emptyText={t('remote.none')}
      nameOf={({ name }) => name}
      add={add}
      onActivate={(remote) => openRemoteDialog(remote)}
      menuFor={(remote) => [
        { label: t('fetch.command'), run: () => fetchFrom(remote.name) },
        { label: t('push.here'), disabled: !canPush, run: () => push({ remote: remote.name }) },
        { label: t('pullRequest.command'), run: () => checkOutPullRequest(remote.name) },
        'separator',
        { label: t('remote.edit'), run: () => openRemoteDialog(remote) },
        { label: t('remote.copyAddress'), run: () => copyText(remote.url.replace('://***@', '://')) },
        'separator',
        { label: t('remote.remove'), danger: true, run: () => confirmRemoveRemote(remote) },
      ]}
    >
      {({ name, url }) => (
        <>
          <Cloud className="dim" />
          <span className="ellipsis" title={url}>
            {name} <span className="dim small">{url}</span>
          </span>
        </>
      )}
    </RefSection>
  );
}
