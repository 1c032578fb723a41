import './graph.css';
import { Waypoints } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { runCommand, useCommand } from '../app/commands';
import { show, subscribeToView, uncover, useViewKind, type View } from '../app/navigation';
import { Button } from '../ui/Button';
import { overview, showPage } from './pages';

function PageCommand({ kind }: { kind: 'entries' | 'radar' | 'cycles' | 'query' }) {
  const { t } = useTranslation('graph');
  const title = t('pageCommand', { page: t(`pages.${kind}`) });
  useCommand({ id: `graph.${kind}`, title, menu: 'view', run: () => showPage({ kind }) });
  return null;
}

/** Switches between the graph and the view before it, restoring each as it was left. */
export function GraphButton() {
  const { t } = useTranslation('graph');
  const isShown = useViewKind() === 'graph';
  const last = useRef<View>({ kind: 'graph', page: overview });
  useEffect(
    () =>
      subscribeToView((view) => {
        if (view?.kind === 'graph') last.current = view;
      }),
    [],
  );
  useCommand({
    id: 'graph',
    title: t('title'),
    menu: 'view',
    shortcut: 'Mod+Shift+G',
    run: () => (isShown ? uncover() : show(last.current)),
  });
  return (
    <>
      <Button
        icon={Waypoints}
        aria-label={t('title')}
        title={t('title')}
        aria-pressed={isShown}
        onClick={() => runCommand('graph')}
      >
        <span className="when-wide">{t('title')}</span>
      </Button>
      <PageCommand kind="entries" />
      <PageCommand kind="radar" />
      <PageCommand kind="cycles" />
      <PageCommand kind="query" />
    </>
  );
}
