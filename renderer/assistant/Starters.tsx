import { FileDiff, History, type LucideIcon } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { ChangeSelection } from '../../core/assistant/subject';
import { useView } from '../app/navigation';
import { useStatus } from '../app/queries';
import { openSettings } from '../settings/SettingsDialog';
import { Button } from '../ui/Button';
import { Failure } from '../ui/States';
import { ask, explain } from './actions';
import { useModelStatus } from './model-status';
import { useRepositoryJobs } from './repository-jobs';
import { changesIn } from './subject';

function useExplainable(): {
  name: 'commit' | 'compare' | 'latest' | 'staged' | 'unstaged';
  changes: ChangeSelection;
}[] {
  const view = changesIn(useView());
  const { head, files = [] } = useStatus().data ?? {};
  const selected = view?.kind === 'commit' || view?.kind === 'compare' ? view : undefined;
  return [
    ...(selected ? [{ name: selected.kind, changes: selected }] : []),
    ...(!selected && head ? ([{ name: 'latest', changes: { kind: 'commit', id: head } }] as const) : []),
    ...(['staged', 'unstaged'] as const)
      .filter((side) => files.some((file) => file[side]))
      .map((name) => ({ name, changes: { kind: 'working', staged: name === 'staged' } as const })),
  ];
}

function Starter({ icon, label, run }: { icon: LucideIcon; label: string; run(): void }) {
  return (
    <Button className="starter" icon={icon} onClick={run}>
      {label}
    </Button>
  );
}

function ExplainStarters() {
  const { t } = useTranslation('assistant');
  return useExplainable().map(({ name, changes }) => (
    <Starter key={name} icon={FileDiff} label={t(`starters.${name}`)} run={() => explain(changes)} />
  ));
}

/** What the sidebar offers before the first question. */
export function Starters() {
  const { t } = useTranslation('assistant');
  const status = useModelStatus();
  const endpoint = status.data?.endpoint;
  return (
    <div className="pane-body stack starters">
      {endpoint !== null && <p className="dim">{t('promise')}</p>}
      {status.error && <Failure error={status.error} />}
      {endpoint === null && (
        <div className="card stack">
          <strong>{t('connect.title')}</strong>
          <p className="dim">{t('connect.how')}</p>
          <Button variant="primary" onClick={() => openSettings('assistant')}>
            {t('connect.action')}
          </Button>
        </div>
      )}
      <ExplainStarters />
      {useRepositoryJobs().map(
        ({ id, icon, title, enabled, run }) =>
          enabled && <Starter key={id} icon={icon} label={title} run={run} />,
      )}
      {endpoint && (
        <Starter icon={History} label={t('starters.recent')} run={() => ask(t('starters.recent'))} />
      )}
    </div>
  );
}
