/**
 * The idle signal. The page and the main process each count the work that may still change what the window shows:
 * IPC calls, debounces, lazy loads and file events. A test waits for it to end before it asserts that nothing appeared.
 */
const pending = new Set<Promise<unknown>>();
let started = 0;

/** Keeps this process from being idle until `work` has ended. */
export function keepBusy<Result>(work: Promise<Result>): Promise<Result> {
  const forget = () => pending.delete(work);
  pending.add(work);
  started++;
  work.then(forget, forget);
  return work;
}

/** A `setTimeout` that keeps this process from being idle. It returns the function that cancels it. */
export function runAfter(delayMs: number, run: () => unknown): () => void {
  const { promise, resolve: end } = Promise.withResolvers<void>();
  const timer = setTimeout(() => Promise.try(run).finally(end), delayMs);
  void keepBusy(promise);
  return () => end(clearTimeout(timer));
}

/** Waits until nothing is pending. The result counts all the work so far, so two equal results mean none in between. */
async function waitUntilIdle(): Promise<number> {
  while (pending.size > 0) await Promise.allSettled(pending);
  return started;
}

declare global {
  var gitmanagerIdle: typeof waitUntilIdle;
}
globalThis.gitmanagerIdle = waitUntilIdle;
