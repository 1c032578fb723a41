import { useEffect } from 'react';
import { Refusal } from '../../core/schemas/refusal';
import type { Api } from '../app/api';
import { useRead } from '../app/queries';
import { createRepositoryStore, currentApi, useRepository, useSettings } from '../app/window-state';
import type { Transfer } from './tasks';

interface FetchState {
  attemptedAt: number;
  fetchedAt: number;
  /** How each remote's last fetch ended. */
  failures: ReadonlyMap<string, Refusal | null>;
  inBackground: boolean;
}

const minuteMs = 60_000;

export const useFetchState = createRepositoryStore<FetchState>(() => ({
  attemptedAt: 0,
  fetchedAt: 0,
  failures: new Map(),
  inBackground: false,
}));

async function recordFetch(api: Api, remote: string, fetching: Promise<void>): Promise<void> {
  const failure = await fetching.then(() => null, Refusal.from);
  if (api === currentApi()) {
    useFetchState.setState(({ failures, fetchedAt }) => ({
      attemptedAt: Date.now(),
      fetchedAt: failure ? fetchedAt : Date.now(),
      failures: failure?.code === 'cancelled' ? failures : new Map(failures).set(remote, failure),
      inBackground: false,
    }));
  }
  if (failure) throw failure;
}

export function fetchNow(api: Api, remote: string, transfer: Transfer): Promise<void> {
  return recordFetch(api, remote, api('network.fetch', { remote }, transfer));
}

/** Fetches without asking for a password. A failure shows only in the status bar. */
export function fetchQuietly(remote: string): void {
  if (useFetchState.getState().inBackground) return;
  const api = currentApi();
  useFetchState.setState({ inBackground: true });
  recordFetch(api, remote, api('network.fetchInBackground', { remote })).catch(() => {});
}

/** When this repository was last fetched, here or in a terminal. */
export function useFetchedAt(): number | null {
  const onDisk = useRead('network.fetchTimes', undefined).data?.fetchedAt ?? 0;
  return Math.max(onDisk, useFetchState().fetchedAt) || null;
}

/** Fetches whenever the last fetch is older than the user's interval, and when the network comes back. */
export function useBackgroundFetch(remote: string | undefined): void {
  const intervalMs = useSettings()['fetch.intervalMinutes'] * minuteMs;
  const { untrusted, readOnly } = useRepository();
  const mayFetch = untrusted.length === 0 && !readOnly;
  const times = useRead('network.fetchTimes', undefined).data;
  const { attemptedAt } = useFetchState();
  const since = times && Math.max(attemptedAt, times.fetchedAt ?? times.configuredAt);

  useEffect(() => {
    if (!remote || !mayFetch || intervalMs === 0 || since === undefined) return;
    const fetch = () => fetchQuietly(remote);
    // A delay beyond 32 bits wraps around, a negative one too.
    const timer = setTimeout(fetch, Math.max(0, Math.min(intervalMs, since + intervalMs - Date.now())));
    window.addEventListener('online', fetch);
    return () => {
      clearTimeout(timer);
      window.removeEventListener('online', fetch);
    };
  }, [remote, mayFetch, intervalMs, since]);
}
