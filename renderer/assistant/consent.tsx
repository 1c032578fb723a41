import { useTranslation } from 'react-i18next';
import { consentRequired, requireEndpoint } from '../../core/assistant/host';
import type { Endpoint } from '../../core/schemas/model';
import type { Api } from '../app/api';
import { useApi, useRepository, useSettings } from '../app/window-state';
import { FormDialog, openDialog } from '../ui/Dialog';

function ConsentDialog({ endpoint, onClose }: { endpoint: Endpoint; onClose(): void }) {
  const { t } = useTranslation('assistant');
  const api = useApi();
  const { name } = useRepository();
  const { url, model, local, forwardsTo } = endpoint;
  return (
    <FormDialog
      title={t('consent.title', { name })}
      submitLabel={t('consent.allow')}
      onSubmit={() => api('assistant.consent', { url, given: true, forwardsTo })}
      onClose={onClose}
    >
      <p>{t(useSettings()['sharing.content'] ? 'consent.content' : 'consent.metadata')}</p>
      <div className="card endpoint">
        <p className="mono">{forwardsTo ?? url}</p>
        <p className="dim small">
          {forwardsTo
            ? t('consent.forwarded', { model, url })
            : t(local ? 'consent.local' : 'consent.remote', { model })}
        </p>
        {((!local && url.startsWith('http:')) || forwardsTo?.startsWith('http:')) && (
          <p className="warn small">{t('consent.unencrypted')}</p>
        )}
      </div>
      <p className="dim">{t('consent.limits')}</p>
    </FormDialog>
  );
}

/** Asks before anything first goes to an endpoint. Rejects if there is no model, or the answer is no. */
export async function obtainConsent(api: Api, signal: AbortSignal): Promise<void> {
  const status = await api('assistant.locatedStatus', undefined, { signal });
  const endpoint = requireEndpoint(status.endpoint);
  if (status.consented) return;
  signal.throwIfAborted();
  const { promise: answered, resolve } = Promise.withResolvers<void>();
  const close = openDialog(() => <ConsentDialog endpoint={endpoint} onClose={() => resolve()} />);
  signal.addEventListener('abort', () => resolve());
  await answered;
  close();
  if (!(await api('assistant.status', undefined, { signal })).consented) throw consentRequired(endpoint);
}
