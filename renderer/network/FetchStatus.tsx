import { CircleAlert, KeyRound, RefreshCw, WifiOff } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { translateMessage } from '../app/language';
import { Button } from '../ui/Button';
import { Time } from '../ui/Time';
import { useBackgroundFetch, useFetchedAt, useFetchState } from './fetching';
import { cancelJobs, useJobs } from './jobs';
import { fetchFrom } from './sync-actions';
import { TransferMeter } from './TransferMeter';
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

const troubles = { offline: WifiOff, login_refused: KeyRound, other: CircleAlert };

function FetchButton({ remote }: { remote: string }) {
  const { t } = useTranslation('network');
  const { failures, inBackground } = useFetchState();
  const failure = failures.get(remote);
  const trouble =
    failure && (failure.code === 'offline' || failure.code === 'login_refused' ? failure.code : 'other');
  const Icon = trouble ? troubles[trouble] : RefreshCw;
  return (
    <Button
      variant="quiet"
      title={failure ? translateMessage(failure.reason) : t('fetch.from', { remote })}
      onClick={() => fetchFrom(remote)}
    >
      <Icon className={inBackground ? 'spinner' : trouble ? 'warn' : ''} />
      {trouble && <span className="warn">{t(`fetch.trouble.${trouble}`)}</span>} <LastFetch remote={remote} />
    </Button>
  );
}

export function FetchStatus() {
  const { t } = useTranslation();
  const { remote } = useTracking();
  const [job] = useJobs().jobs;
  useBackgroundFetch(remote);
  if (!job) return remote && <FetchButton remote={remote} />;
  return (
    <span className="line">
      <TransferMeter label={job.label} progress={job.progress} />
      <Button variant="quiet" onClick={cancelJobs}>
        {t('cancel')}
      </Button>
    </span>
  );
}
