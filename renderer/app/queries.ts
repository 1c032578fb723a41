import {
  keepPreviousData,
  type Query,
  QueryClient,
  queryOptions,
  skipToken,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { use } from 'react';
import { type Area, areas } from '../../core/api/channel';
import { type ChannelName, channels, type Input, type Output, type Progress } from '../../core/api/table';
import type { Refusal } from '../../core/schemas/refusal';
import type { Api, CallOptions } from './api';
import { notifyFailure } from './notices';
import { PausedContext } from './pane-context';
import { currentApi, useApi } from './window-state';

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: Refusal;
    queryMeta: { dependsOn: readonly Area[] };
  }
}

const clients = new WeakMap<Api, QueryClient>();

/**
 * The cache of everything that was read through this `Api`, which lasts as long as its repository is open.
 */
export function queryClientOf(api: Api): QueryClient {
  // The watcher says when something is stale, and no call depends on being online.
  const always = { networkMode: 'always', retry: false } as const;
  const known = clients.get(api);
  if (known) return known;
  const client = new QueryClient({
    defaultOptions: { queries: { ...always, staleTime: Infinity, gcTime: 30_000 }, mutations: always },
  });
  client.getQueryCache().subscribe((event) => {
    if (event.type === 'updated' && event.action.type === 'fetch') lastStarts.set(event.query, Date.now());
  });
  clients.set(api, client);
  return client;
}

const rereads = new WeakMap<Query, Promise<void>>();
const lastStarts = new WeakMap<Query, number>();

function hasStartedSince(query: Query, time: number): boolean {
  const start = lastStarts.get(query) ?? 0;
  // A start in the future means that the clock was set back.
  return time < start && start <= Date.now();
}

function isSlow({ queryKey: [channel] }: Query): boolean {
  return channels[channel as ChannelName]?.isSlow ?? false;
}

/**
 * Reads again whatever depends on these areas. A read in progress is allowed to finish and is then repeated:
 * cancelling it would starve a slow read during a stream of changes, and keeping its result could miss the
 * change. One that started after `changedAt`, as the reads that follow a write do, has seen it already.
 */
export async function refresh(
  client: QueryClient,
  changed: readonly Area[] = areas,
  changedAt = Infinity,
): Promise<void> {
  const affected = client
    .getQueryCache()
    .findAll({ predicate: ({ meta }) => changed.some((area) => meta?.dependsOn.includes(area)) })
    .filter((query) => !hasStartedSince(query, changedAt));
  const reread = async (query: Query) => {
    await query.promise?.catch(() => {});
    rereads.delete(query);
    await client.invalidateQueries({ queryKey: query.queryKey, exact: true });
  };
  for (const query of affected) if (!rereads.has(query)) rereads.set(query, reread(query));
  await Promise.all(affected.map((query) => isSlow(query) || rereads.get(query)));
}

interface ReadOptions {
  enabled?: boolean;
  /** Shows the last input's result until the new one arrives. */
  keepPrevious?: boolean;
  /**
   * Replaces the areas that the channel declares. Pass `[]` if the input names only commits, which never
   * change.
   */
  dependsOn?: readonly Area[];
  /** It is read again when this changes. Unlike with `dependsOn`, a write does not wait for that. */
  version?: unknown;
}

const progressKey = (channel: ChannelName, input: unknown) => ['progress', channel, input];

function queryOf<Name extends ChannelName>(
  api: Api,
  channel: Name,
  input: Input<Name>,
  dependsOn = channels[channel].dependsOn,
) {
  return queryOptions<Output<Name>>({
    queryKey: [channel, input],
    queryFn: ({ signal, client }) =>
      api(channel, input, {
        signal,
        onProgress: (progress) => client.setQueryData(progressKey(channel, input), progress),
      }).finally(() => client.setQueryData(progressKey(channel, input), (known: unknown) => known && null)),
    meta: { dependsOn },
  });
}

/** What a read that is under way has last reported. */
export function useReadProgress<Name extends ChannelName>(channel: Name, input: Input<Name>) {
  return useQuery<Progress<Name> | null>({ queryKey: progressKey(channel, input), queryFn: skipToken }).data;
}

/** Reads a channel before any component asks for it. It never fails: the component then shows why. */
export function prefetch<Name extends ChannelName>(
  channel: Name,
  input: Input<Name>,
  dependsOn?: readonly Area[],
): Promise<void> {
  const api = currentApi();
  return queryClientOf(api).prefetchQuery(queryOf(api, channel, input, dependsOn));
}

/** Reads a channel, and again whenever what it depends on changes. */
export function useRead<Name extends ChannelName>(
  channel: Name,
  input: Input<Name>,
  { enabled = true, keepPrevious = false, dependsOn, version }: ReadOptions = {},
) {
  return useQuery({
    ...queryOf(useApi(), channel, input, dependsOn),
    ...(version !== undefined && { queryKey: [channel, input, version] }),
    enabled: !use(PausedContext) && enabled,
    ...(keepPrevious ? { placeholderData: keepPreviousData } : {}),
  });
}

interface WriteOptions<Name extends ChannelName> extends Pick<CallOptions<Name>, 'onProgress'> {
  /** The caller shows `error` in place. Otherwise a failure becomes a notice. */
  inlineError?: boolean;
}

/** Calls a channel that changes something. It stays pending until the window shows the result. */
export function useWrite<Name extends ChannelName>(
  channel: Name,
  { inlineError, onProgress }: WriteOptions<Name> = {},
) {
  const api = useApi();
  const client = useQueryClient();
  return useMutation<Output<Name>, Refusal, Input<Name>>({
    mutationFn: (input) => api(channel, input, { onProgress }),
    onError: (error) => inlineError || notifyFailure(error),
    onSettled: () => refresh(client),
  });
}

export function useStatus() {
  return useRead('repository.status', undefined);
}

export function useRefs() {
  return useRead('repository.refs', undefined);
}

const refsVersions = new WeakMap<object, number>();
let lastRefsVersion = 0;

/** A number that changes whenever a ref or an upstream does. It is `undefined` until they have been read. */
export function useRefsVersion(): number | undefined {
  const { data } = useRefs();
  if (data && !refsVersions.has(data)) refsVersions.set(data, ++lastRefsVersion);
  return data && refsVersions.get(data);
}
