import type { AnswerWriter } from './answer';
import { readOrRetract } from './citing/request-fixes';
import { settleEdits } from './edit-rounds';
import type { Host } from './host';

export interface FinishedAnswer {
  writer: AnswerWriter;
  host: Host;
  signal: AbortSignal;
  /** How often this follow-up has already continued this question. */
  round: number;
}

/**
 * Asked when the model has finished. A message from the app makes it go on, with a new allowance of steps.
 * What it writes next is added to the answer, unless the follow-up has called `writer.dropPassage()`.
 */
export type FollowUp = (finished: FinishedAnswer) => Promise<string | null> | string | null;

/** Asked in order, for every question. The first that has something to say is heard. */
export const followUps: FollowUp[] = [readOrRetract, settleEdits];
