import { FolderOpen, X } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { runCommand } from '../app/commands';
import { openRepository } from '../app/desktop';
import { useRead, useWrite } from '../app/queries';
import { welcomeButtons } from '../app/slots';
import { useWindowState } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import { Failure } from '../ui/States';

export function Welcome() {
  const { t } = useTranslation('window');
  const { launchFailure } = useWindowState();
  const recent = useRead('recent.list', undefined);
  const forget = useWrite('recent.forget');

  return (
    <main className="welcome">
      <div className="stack">
        <h1>GitManager</h1>
        <p className="dim">{t('welcome')}</p>
        {launchFailure && (
          <div className="card">
            <Failure error={launchFailure} />
          </div>
        )}
        <div className="line">
          <Button autoFocus variant="primary" icon={FolderOpen} onClick={() => runCommand('window.open')}>
            {t('open')}
          </Button>
          <welcomeButtons.Outlet />
        </div>
        {recent.data && recent.data.length > 0 && (
          <section aria-label={t('recent')}>
            <h2 className="dim small">{t('recent')}</h2>
            {recent.data.map(({ root, name, exists }) => (
              <div className="line" key={root}>
                <button type="button" className="row recent" onClick={() => openRepository(root)}>
                  <b>{name}</b>
                  <span className="dim small ellipsis">{root}</span>
                  {!exists && <span className="tag warn push">{t('missing')}</span>}
                </button>
                <IconButton
                  icon={X}
                  label={t('forget', { name })}
                  onClick={() => forget.mutate({ root }, { onSuccess: () => recent.refetch() })}
                />
              </div>
            ))}
          </section>
        )}
      </div>
    </main>
  );
}
