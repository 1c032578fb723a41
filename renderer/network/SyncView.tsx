import './network.css';
import { RefreshCw } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { SyncDetails } from '../../core/api/network';
import { translateMessage } from '../app/language';
import { useRead } from '../app/queries';
import { Button } from '../ui/Button';
import { Empty, Loaded } from '../ui/States';
import { useFetchState } from './fetching';
import { openRemoteDialog } from './RemoteDialogs';
import { SyncLists } from './SyncLists';
import { SyncSummary } from './SyncSummary';
import { fetchFrom, push } from './sync-actions';
import { useTasks } from './tasks';
import { useTracking } from './tracking';

/** For a branch with nothing to compare with. */
function NoUpstream({ branch }: { branch: string }) {
  const { t } = useTranslation('network');
  const { upstream, remote, remotes, canPush } = useTracking();
  if (remotes.length === 0) {
    return (
      <Empty title={t('sync.noRemote')}>
        {t('sync.noRemoteHint')}
        <Button variant="primary" onClick={() => openRemoteDialog()}>
          {t('remote.add')}
        </Button>
      </Empty>
    );
  }
  const reason = !canPush ? 'unborn' : upstream ? 'gone' : 'local';
  return (
    <Empty title={t(`sync.${reason}`, { branch, upstream })}>
      {t(`sync.${reason}Hint`)}
      {canPush &&
        remotes.map(({ name }) => (
          <Button
            key={name}
            variant={name === remote ? 'primary' : 'plain'}
            onClick={() => push({ remote: name })}
          >
            {t('push.publishTo', { remote: name })}
          </Button>
        ))}
    </Empty>
  );
}

function SyncState({ status, remote }: { status: SyncDetails; remote: string | undefined }) {
  const { t } = useTranslation('network');
  const { branch, upstream, ahead, behind } = status;
  if (branch === null) return <Empty title={t('sync.detached')}>{t('sync.detachedHint')}</Empty>;
  if (upstream === null) return <NoUpstream branch={branch} />;
  if (ahead + behind === 0) {
    return <Empty title={t('sync.upToDate')}>{t('sync.upToDateHint', { branch, upstream })}</Empty>;
  }
  return (
    <div className="pane-body">
      <SyncSummary status={status} remote={remote} />
      <SyncLists status={status} />
    </div>
  );
}

export function SyncView() {
  const { t } = useTranslation('network');
  const query = useRead('network.sync', undefined);
  const { branch, upstream, remote } = useTracking();
  const { failures, inBackground } = useFetchState();
  const isBusy = useTasks().tasks.length > 0;
  const failure = remote && failures.get(remote);
  return (
    <div className="pane">
      <div className="pane-head">
        <h2>{t('sync.title')}</h2>
        <span className="dim ellipsis">{[branch, upstream].filter(Boolean).join(' ↔ ')}</span>
        {remote && (
          <Button className="push" onClick={() => fetchFrom(remote)}>
            <RefreshCw className={isBusy || inBackground ? 'spinner' : ''} />
            {t('fetch.command')}
          </Button>
        )}
      </div>
      {failure && (
        <p className="banner" role="status">
          {translateMessage(failure.reason)} {t('sync.outOfDate')}
        </p>
      )}
      <Loaded query={query}>{(status) => <SyncState status={status} remote={remote} />}</Loaded>
    </div>
  );
}
