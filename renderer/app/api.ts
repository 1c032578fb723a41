import { type Bridge, fromWire } from '../../core/api/bridge';
import { keepBusy } from '../../core/api/idle';
import { type ChannelName, channels, type Input, type Output, type Progress } from '../../core/api/table';
import { Refusal } from '../../core/schemas/refusal';

declare global {
  interface Window {
    gitmanager: Bridge;
  }
}

export interface CallOptions<Name extends ChannelName> {
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress<Name>) => void) | undefined;
}

/** Calls the main process. Rejects with a `Refusal`. */
export type Api = <Name extends ChannelName>(
  channel: Name,
  input: Input<Name>,
  options?: CallOptions<Name>,
) => Promise<Output<Name>>;

export const bridge = window.gitmanager;

const progressListeners = new Map<string, (value: unknown) => void>();
bridge.onEvent((event) => event.kind === 'progress' && progressListeners.get(event.id)?.(event.value));

const longestWaitForWritesMs = 3000;
let writes: Promise<unknown> = Promise.resolve();

/** Waits until the writes that this page has asked for have ended, but not for a slow one. */
export function waitForWrites(): Promise<unknown> {
  return Promise.race([writes, new Promise((resolve) => setTimeout(resolve, longestWaitForWritesMs))]);
}

/**
 * Makes an `Api` for one visit (see `Connection`). Once the window leaves that repository, its calls are
 * refused.
 */
export function apiFor(visit: number): Api {
  return async <Name extends ChannelName>(
    channel: Name,
    input: Input<Name>,
    options: CallOptions<Name> = {},
  ) => {
    const { signal, onProgress } = options;
    signal?.throwIfAborted();
    const id = crypto.randomUUID();
    const cancel = () => bridge.cancel(id);
    let received = 0;
    let onReport = () => {};
    signal?.addEventListener('abort', cancel);
    progressListeners.set(id, (value) => {
      received++;
      onReport();
      onProgress?.(fromWire(channel, value) as Progress<Name>);
    });
    try {
      const call = keepBusy(bridge.call({ id, visit, channel, input }));
      if (channels[channel].effect === 'write') writes = Promise.allSettled([writes, call]).then(() => {});
      const reply = await call;
      while (received < reply.reports) {
        await new Promise<void>((resolve) => {
          onReport = resolve;
        });
      }
      if ('error' in reply) throw Refusal.revive(reply.error);
      return fromWire(channel, reply.value) as Output<Name>;
    } finally {
      signal?.removeEventListener('abort', cancel);
      progressListeners.delete(id);
    }
  };
}
