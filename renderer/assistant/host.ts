import type { AssistantHost } from '../../core/assistant/host';
import type { ModelFetch } from '../../core/schemas/model';
import type { Api } from '../app/api';
import { applyIfAutomatic } from './automatic-edit';

/** Resolves when the response's head arrives; its body goes on streaming in. */
function fetchThrough(api: Api): ModelFetch {
  return (url, { body, signal }) =>
    new Promise((resolve, reject) => {
      // The main process may be waiting on the keychain, which cannot be cancelled.
      signal.addEventListener('abort', () => reject(signal.reason));
      const abandoned = new AbortController();
      const stream = new ReadableStream<Uint8Array>({
        async start(controller) {
          try {
            await api(
              'assistant.request',
              { url, body },
              {
                signal: AbortSignal.any([signal, abandoned.signal]),
                onProgress(piece) {
                  if ('status' in piece) resolve(new Response(stream, piece));
                  else if (!abandoned.signal.aborted) controller.enqueue(piece);
                },
              },
            );
            controller.close();
          } catch (error) {
            reject(error);
            throw error;
          }
        },
        cancel: () => abandoned.abort(),
      });
    });
}

/**
 * The `Host` through which the assistant calls tools and the model from the page. It stops working when the
 * window leaves the repository.
 */
export function windowHost(api: Api): AssistantHost {
  return {
    status: () => api('assistant.status', undefined),
    listTools: () => api('assistant.tools', undefined),
    callTool: (name, args, signal) => api('assistant.callTool', { name, args }, { signal }),
    applyEditIfAllowed: (id, signal) => applyIfAutomatic(api, id, signal),
    fetch: fetchThrough(api),
  };
}
