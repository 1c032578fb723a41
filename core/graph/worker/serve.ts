import type { MessagePort } from 'node:worker_threads';
import { Refusal } from '../../schemas/refusal';
import { answerQuery, hasPartialGraph } from '../index/graph-cache';
import type { IndexProgress, Query } from '../query';
import type { WorkerReply, WorkerRequest } from './messages';
import { allQueries } from './queries';

const progressMilliseconds = 100;

/** Runs the queries that arrive on a port, and replies with their progress and their results. */
export function serveQueries(port: MessagePort): void {
  const running = new Map<number, AbortController>();
  const reply = (message: WorkerReply) => port.postMessage(message);

  port.on('message', async (request: WorkerRequest) => {
    if ('cancel' in request) return running.get(request.id)?.abort();
    const { id, name, input, repository, shared } = request;
    const controller = new AbortController();
    let reported = Number.NEGATIVE_INFINITY;
    const onProgress = (progress: IndexProgress) => {
      if (progress.done < progress.total && performance.now() - reported < progressMilliseconds) return;
      reported = performance.now();
      reply({ id, progress });
    };
    running.set(id, controller);
    try {
      const options = { shared, signal: controller.signal, onProgress };
      const result = await answerQuery(allQueries[name] as Query<unknown>, input, repository, options);
      reply({ id, result, isPartial: hasPartialGraph(repository) });
    } catch (error) {
      reply({ id, refusal: Refusal.from(error).toJSON() });
    } finally {
      running.delete(id);
    }
  });
}
