import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const afterMilliseconds = 500;
const mebibyte = 1024 * 1024;
/** Less is not worth the 50 ms, and collecting a larger heap would hold up the next question. */
const heap = { leastGrowth: 8 * mebibyte, most: 256 * mebibyte };

let sizeWhenTidy = 0;
let timer: NodeJS.Timeout | undefined;

function heapSize(): number {
  const { total_physical_size, external_memory } = getHeapStatistics();
  return total_physical_size + external_memory;
}

function tidy(): void {
  const size = heapSize();
  if (size < sizeWhenTidy + heap.leastGrowth || size > heap.most) return;
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')({ type: 'major', execution: 'sync', flavor: 'last-resort' });
  sizeWhenTidy = heapSize();
}

/** Gives garbage back to the system at the next pause. In a thread, V8 would keep it until it needs the room. */
export function tidyWhenIdle(isIdle: () => boolean): void {
  clearTimeout(timer);
  timer = setTimeout(() => isIdle() && tidy(), afterMilliseconds).unref();
}
