import type { MessagePort } from 'node:worker_threads';
import { Refusal } from '../../schemas/refusal';
import { answer } from '../index/graph-cache';
import type { IndexProgress, Query } from '../query';
import type { Reply, Request } from './messages';
import { allQueries } from './queries';

const progressMilliseconds = 100;

export function serveQueries(port: MessagePort): void {
  const running = new Map<number, AbortController>();
  const reply = (message: Reply) => port.postMessage(message);

  port.on('message', async (request: Request) => {
    if ('cancel' in request) return running.get(request.id)?.abort();
    const { id, name, input, repository, shared } = request;
    const controller = new AbortController();
    let reported = Number.NEGATIVE_INFINITY;
    const onProgress = (progress: IndexProgress) => {
      if (performance.now() - reported < progressMilliseconds) return;
      reported = performance.now();
      reply({ id, progress });
    };
    running.set(id, controller);
    try {
      const options = { shared, signal: controller.signal, onProgress };
      reply({ id, result: await answer(allQueries[name] as Query<unknown>, input, repository, options) });
    } catch (error) {
      reply({ id, refusal: Refusal.from(error).toJSON() });
    } finally {
      running.delete(id);
    }
  });
}
