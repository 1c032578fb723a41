import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const leastGrowthMiB = 8;
/** Collecting takes about 2 ms for each, and holds up the next question, so a larger heap waits for a longer pause. */
const pauseMsPerMiB = 10;

let sizeWhenTidy = 0;
let timer: NodeJS.Timeout | undefined;

function heapMiB(): number {
  const { total_physical_size, external_memory } = getHeapStatistics();
  return (total_physical_size + external_memory) / 2 ** 20;
}

function tidy(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')({ type: 'major', execution: 'sync', flavor: 'last-resort' });
  sizeWhenTidy = heapMiB();
}

/** Gives garbage back to the system at the next pause. In a thread, V8 would keep it until it needs the room. */
export function tidyWhenIdle(isIdle: () => boolean): void {
  clearTimeout(timer);
  const size = heapMiB();
  if (size > sizeWhenTidy + leastGrowthMiB)
    timer = setTimeout(() => isIdle() && tidy(), size * pauseMsPerMiB).unref();
}
