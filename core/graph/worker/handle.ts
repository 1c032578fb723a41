import { fork } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { fileURLToPath } from 'node:url';
import type { Worker } from 'node:worker_threads';
import type { Request } from './messages';
import { startWorker } from './start';

/** The graph's worker, wherever it runs. */
export type Host = Pick<Worker, 'ref' | 'unref'> & {
  events: NodeJS.EventEmitter;
  send(request: Request): void;
  end(): void;
};

export function hostInThread(): Host {
  const worker = startWorker('graph');
  return {
    events: worker,
    send: (request) => worker.postMessage(request),
    end: () => void worker.terminate(),
    ref: () => worker.ref(),
    unref: () => worker.unref(),
  };
}

/**
 * For the window. A process can have a lower priority, gives all its memory back when it ends, and keeps the
 * main process small, which on Linux decides how long it takes to start Git.
 */
export function hostInProcess(): Host {
  const child = fork(fileURLToPath(new URL('graph-worker.js', import.meta.url)), {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  return {
    events: child,
    send: (request) => child.send(request),
    end: () => child.kill(),
    ref() {},
    unref() {},
  };
}

/** That process's own work. The queries still run in a thread, since only a thread's stack can be made deep. */
export function relayToThread(): void {
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It was lower already.
  }
  const thread = hostInThread();
  thread.events.on('message', (reply) => process.send?.(reply));
  process.on('message', thread.send).on('disconnect', () => process.exit());
  thread.events.on('exit', (code: number) => process.exit(code));
}
