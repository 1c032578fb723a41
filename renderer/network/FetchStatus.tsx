import { CircleAlert, KeyRound, RefreshCw, WifiOff } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { translateMessage } from '../app/language';
import { Button } from '../ui/Button';
import { Time } from '../ui/Time';
import { useBackgroundFetch, useFetchedAt, useFetchState } from './fetching';
import { fetchFrom } from './sync-actions';
import { TransferMeter } from './TransferMeter';
import { cancelTasks, useTasks } from './tasks';
import { useTracking } from './tracking';

function LastFetch({ remote }: { remote: string }) {
  const { t } = useTranslation('network');
  const fetchedAt = useFetchedAt();
  if (fetchedAt === null) return <span>{t('fetch.from', { remote })}</span>;
  return (
    <span>
      {t('fetch.last')} <Time date={fetchedAt} />
    </span>
  );
}

const failureIcons = { offline: WifiOff, login_refused: KeyRound, other: CircleAlert };

function FetchButton({ remote }: { remote: string }) {
  const { t } = useTranslation('network');
  const { failures, inBackground } = useFetchState();
  const failure = failures.get(remote);
  const failureKind =
    failure && (failure.code === 'offline' || failure.code === 'login_refused' ? failure.code : 'other');
  const Icon = failureKind ? failureIcons[failureKind] : RefreshCw;
  return (
    <Button
      variant="quiet"
      title={failure ? translateMessage(failure.reason) : t('fetch.from', { remote })}
      onClick={() => fetchFrom(remote)}
    >
      <Icon className={inBackground ? 'spinner' : failureKind ? 'warn' : ''} />
      {failureKind && <span className="warn">{t(`fetch.trouble.${failureKind}`)}</span>}{' '}
      <LastFetch remote={remote} />
    </Button>
  );
}

export function FetchStatus() {
  const { t } = useTranslation();
  const { remote } = useTracking();
  const [task] = useTasks().tasks;
  useBackgroundFetch(remote);
  if (!task) return remote && <FetchButton remote={remote} />;
  return (
    <span className="line">
      <TransferMeter label={task.label} progress={task.progress} />
      <Button variant="quiet" onClick={cancelTasks}>
        {t('cancel')}
      </Button>
    </span>
  );
}
