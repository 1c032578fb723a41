import i18next from 'i18next';
import type { Ref } from '../../core/schemas/git';
import type { Operation } from '../../core/schemas/operation';
import type { Api } from '../app/api';
import { show } from '../app/navigation';
import { notify } from '../app/notices';
import { proposePlan, runPlan } from '../plans/propose';
import { fetchNow } from './fetching';
import { askWhereToPush } from './PushTargetDialog';
import { runTask } from './tasks';
import { remoteOf } from './tracking';

type Options<Kind> = Omit<Extract<Operation, { kind: Kind }>, 'kind'>;

const t = i18next.getFixedT(null, 'network');

export function fetchFrom(remote: string): Promise<void> {
  return runTask(t('fetch.running', { remote }), { remote }, (api, transfer) =>
    fetchNow(api, remote, transfer),
  );
}

export async function fetchFromAll(remotes: readonly { name: string }[]): Promise<void> {
  await Promise.all(remotes.map(({ name }) => fetchFrom(name)));
}

/**
 * Reads the status again, since the cache may not reflect a fetch yet. `isKnown` says whether the upstream
 * exists.
 */
async function readTracking(api: Api) {
  const [status, refs] = await Promise.all([
    api('repository.status', undefined),
    api('repository.refs', undefined),
  ]);
  return { ...status, isKnown: refs.some(({ name }) => name === status.upstream) };
}

/** Fetches, so that the preview is true. A plain fast-forward then runs, and anything else is proposed. */
export function pull(remote: string | undefined, options: Options<'sync'> = {}): Promise<void> {
  return runTask(t('pull.running'), { remote, options }, async (api, transfer) => {
    if (remote) await fetchNow(api, remote, transfer);
    const { isKnown, head, ahead, behind } = await readTracking(api);
    if (head && !isKnown) show({ kind: 'sync' });
    else if (head && behind === 0) notify(t('pull.nothing'));
    else if (ahead === 0 && !options.push) runPlan({ kind: 'sync', ...options });
    // Pulling must not turn into a forced push, so the view explains and offers it.
    else if (!options.strategy && (await api('network.sync', undefined)).rewritten) show({ kind: 'sync' });
    else proposePlan({ kind: 'sync', ...options });
  });
}

/** Fetches, so that the preview is true, and proposes the push. */
export function push(options: Options<'push'> = {}): Promise<void> {
  return runTask(t('push.running'), options, async (api, transfer) => {
    const asked = { remote: options.remote, to: options.to, branch: options.branches?.[0] };
    const target = await api('network.pushTarget', asked);
    if ('undecided' in target)
      return askWhereToPush(target.undecided, asked, (choice) => push({ ...options, ...choice }));
    const { remote, trackingRef } = target;
    await fetchNow(api, remote, transfer);
    if (asked.branch) return proposePlan({ kind: 'push', ...options });
    const { isKnown, upstream, ahead, behind } = await readTracking(api);
    const isPlain = isKnown && !options.force && trackingRef === `refs/remotes/${upstream}`;
    if (isPlain && ahead === 0) return notify(t('push.nothing'));
    // The plan will be refused, and the way forward is in this view.
    if (isPlain && behind > 0) show({ kind: 'sync' });
    proposePlan({ kind: 'push', ...options });
  });
}

/** Fetches, and moves a branch forward to its upstream. No file changes, unless it is the current branch. */
export function fastForward({ name, upstream, current }: Ref): Promise<void> {
  return runTask(t('fastForward.running', { name }), { name }, async (api, transfer) => {
    const remote = remoteOf(upstream ?? '', await api('remote.list', undefined));
    if (remote) await fetchNow(api, remote, transfer);
    if (current) return runPlan({ kind: 'sync', strategy: 'ff-only' });
    await api('branch.fastForward', { branches: [name] });
    notify(t('fastForward.done', { name, upstream }));
  });
}
