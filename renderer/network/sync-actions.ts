import i18next from 'i18next';
import type { Operation } from '../../core/schemas/operation';
import { show } from '../app/navigation';
import { proposePlan, runPlan } from '../plans/propose';
import { notify } from '../ui/notices';
import { fetchNow } from './fetching';
import { runJob } from './jobs';

type Options<Kind> = Omit<Extract<Operation, { kind: Kind }>, 'kind'>;

const t = i18next.getFixedT(null, 'network');

export function fetchFrom(remote: string): Promise<void> {
  return runJob(t('fetch.running', { remote }), (api, transfer) => fetchNow(api, remote, transfer));
}

export async function fetchFromAll(remotes: readonly { name: string }[]): Promise<void> {
  await Promise.all(remotes.map(({ name }) => fetchFrom(name)));
}

/** Fetches, so that the preview is true. A plain fast-forward then runs, and anything else is proposed. */
export function pull(remote: string | undefined, options: Options<'sync'> = {}): Promise<void> {
  return runJob(t('pull.running'), async (api, transfer) => {
    if (remote) await fetchNow(api, remote, transfer);
    const { head, upstream, ahead, behind } = await api('repository.status', undefined);
    const isKnown = (await api('repository.refs', undefined)).some(({ name }) => name === upstream);
    if (!isKnown) show({ kind: 'sync' });
    else if (head && behind === 0) notify(t('pull.nothing'));
    else if (ahead === 0 && !options.push) runPlan({ kind: 'sync', strategy: 'ff-only' });
    else proposePlan({ kind: 'sync', ...options });
  });
}

/** Fetches from `remote`, so that the preview is true, and proposes the push. */
export function push(remote: string | undefined, options: Options<'push'> = {}): Promise<void> {
  return runJob(t('push.running'), async (api, transfer) => {
    if (remote) await fetchNow(api, remote, transfer);
    proposePlan({ kind: 'push', ...options });
  });
}
