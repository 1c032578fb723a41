import './graph.css';
import { useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { nextRefresh, type RefreshRun } from '../../core/schemas/refresh';
import { translateMessage } from '../app/language';
import { useRead, useWrite } from '../app/queries';
import { useSettings } from '../app/window-state';
import { ChoiceSetting, TextSetting } from '../settings/SettingFields';
import { Button } from '../ui/Button';
import { Loaded } from '../ui/States';
import { Time } from '../ui/Time';

const rereadMs = 2000;

function RefreshRunRow({ run: { startedAt, trigger, repositories } }: { run: RefreshRun }) {
  const { t } = useTranslation('graph');
  const outcomes = [...Map.groupBy(repositories, ({ outcome }) => outcome)];
  const hasFailed = repositories.some(({ failure }) => failure);
  return (
    <details>
      <summary>
        <Time date={startedAt} /> <span className="dim">· {t(`refresh.trigger.${trigger}`)} · </span>
        <span className={hasFailed ? 'bad' : ''}>
          {outcomes
            .map(([outcome, { length }]) =>
              t('refresh.tally', { outcome: t(`refresh.outcome.${outcome}`), length }),
            )
            .join(' · ') || t('refresh.nothingIndexed')}
        </span>
      </summary>
      {repositories.map(({ root, outcome, failure }) => (
        <p key={root} className="small">
          {root} <span className="dim">· {t(`refresh.outcome.${outcome}`)}</span>{' '}
          {failure && `${translateMessage(failure.message)} ${translateMessage(failure.hint)}`}
        </p>
      ))}
    </details>
  );
}

export function RefreshSettings() {
  const { t, i18n } = useTranslation('graph');
  const settings = useSettings();
  const runs = useRead('graph.refreshRuns', undefined);
  useEffect(() => {
    // The schedule and the command line add runs without telling any window.
    const timer = setInterval(runs.refetch, rereadMs);
    return () => clearInterval(timer);
  }, [runs.refetch]);
  const runNow = useWrite('graph.refreshNow');
  const next = nextRefresh(settings, new Date());
  const time = next?.toLocaleString(i18n.language, { dateStyle: 'full', timeStyle: 'short' });
  return (
    <>
      <ChoiceSetting
        name="refresh.schedule"
        label={t('refresh.schedule')}
        hint={t('refresh.hint')}
        options={t('refresh.schedules', { returnObjects: true })}
      />
      {settings['refresh.schedule'] === 'cron' && (
        <TextSetting name="refresh.cron" label={t('refresh.cron')} hint={t('refresh.cronHint')} />
      )}
      {next && (
        <TextSetting
          name="refresh.timeZone"
          label={t('refresh.timeZone')}
          placeholder={Intl.DateTimeFormat().resolvedOptions().timeZone}
        />
      )}
      <div className="line">
        <Button busy={runNow.isPending} onClick={() => runNow.mutate()}>
          {t('refresh.runNow')}
        </Button>
        {time && <span className="dim">{t('refresh.next', { time })}</span>}
      </div>
      <section className="refresh-runs" aria-label={t('refresh.lastRuns')}>
        <h3>{t('refresh.lastRuns')}</h3>
        <Loaded query={runs}>
          {(all) =>
            all.length > 0 ? (
              all.map((run) => <RefreshRunRow key={run.startedAt} run={run} />)
            ) : (
              <p className="dim">{t('refresh.noRuns')}</p>
            )
          }
        </Loaded>
      </section>
    </>
  );
}
