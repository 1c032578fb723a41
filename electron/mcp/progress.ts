import type { ServerContext } from '@modelcontextprotocol/server';
import type { IndexProgress } from '../../core/graph/query';

const heartbeatMs = 1000;

/**
 * Runs a call, and tells a client that asked how it goes: at its start, as files are indexed, and each
 * second. A search or a query has no known length, but a report each second keeps the client from timing it out.
 */
export async function withProgress<Result>(
  { mcpReq: { _meta, notify } }: ServerContext,
  call: (onProgress?: (progress: IndexProgress) => void) => Promise<Result>,
): Promise<Result> {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return call();
  const started = performance.now();
  let progress = -1;

  const report = (message: string, { done, total }: IndexProgress = { done: 0, total: 0 }) => {
    // The protocol wants it to rise each time, and one call may index two commits.
    progress = Math.max(progress + 1, done);
    const params = { progressToken, progress, message, ...(total > progress && { total }) };
    notify({ method: 'notifications/progress', params }).catch(console.error);
  };

  report('Started');
  const heartbeat = setInterval(
    () => report(`Working for ${Math.round((performance.now() - started) / 1000)} s`),
    heartbeatMs,
  );
  try {
    return await call((index) => {
      heartbeat.refresh();
      report(`Indexing the code: ${index.done} of ${index.total} files`, index);
    });
  } finally {
    clearInterval(heartbeat);
  }
}
