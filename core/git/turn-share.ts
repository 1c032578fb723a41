// Starting a program holds this thread until that program runs, which on a busy machine takes 20 ms. Several in
// a row would freeze the window, so each turn of the event loop has a share of time for them.
const shareMs = 15;
let spentMs: number | null = null;

export function isShareSpent(): boolean {
  return (spentMs ?? 0) > shareMs;
}

export function spendShare<T>(start: () => T): T {
  const began = performance.now();
  const started = start();
  if (spentMs === null) {
    setImmediate(() => {
      spentMs = null;
    });
  }
  spentMs = (spentMs ?? 0) + performance.now() - began;
  return started;
}
