import type { Bridge } from '../../core/api/bridge';
import { keepBusy } from '../../core/api/idle';
import type { ChannelName, Input, Output, Progress } from '../../core/api/table';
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
      onProgress?.(value as Progress<Name>);
    });
    try {
      const reply = await keepBusy(bridge.call({ id, visit, channel, input }));
      while (received < reply.reports) {
        await new Promise<void>((resolve) => {
          onReport = resolve;
        });
      }
      if ('error' in reply) throw Refusal.revive(reply.error);
      return reply.value as Output<Name>;
    } finally {
      signal?.removeEventListener('abort', cancel);
      progressListeners.delete(id);
    }
  };
}
