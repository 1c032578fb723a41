import { msg } from '../../schemas/message';
import { hasCode, Refusal } from '../../schemas/refusal';

const attempts = 4;

export function changedMeanwhile(path: string): Refusal {
  return new Refusal('stale', msg`${path} keeps changing while it is being indexed.`, msg`Try again.`);
}

/** Starts some work again if a file changed under it, a few times at most. */
export async function retryIfStale<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (attempt === attempts || !hasCode(error, 'stale')) throw error;
    }
  }
}
