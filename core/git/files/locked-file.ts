import { setTimeout } from 'node:timers/promises';
import { hasCode } from '../../schemas/refusal';

const waitsMs = [10, 20, 50, 100, 200, 400, 800];

/**
 * Retries a change on Windows, which will not replace or delete a file while a virus scanner or an indexer
 * has it open.
 */
export async function retryWhileLocked(change: () => unknown): Promise<void> {
  for (const waitMs of process.platform === 'win32' ? waitsMs : []) {
    try {
      return void (await change());
    } catch (error) {
      if (!hasCode(error, 'EBUSY', 'EPERM', 'EACCES')) throw error;
    }
    await setTimeout(waitMs);
  }
  await change();
}
