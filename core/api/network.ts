import { z } from 'zod';
import type { Question } from '../schemas/network';
import { channel } from './channel';

export interface Prompt {
  id: string;
  question: Question;
}

const nothing = z.void();
// A line break would begin another field of Git's credential protocol.
const oneLine = z.string().regex(/^[^\0\r\n]*$/);
const answerSchema = z.object({ username: oneLine, secret: oneLine, remember: z.boolean() });

export const networkChannels = {
  'network.prompts': channel(nothing).returns<Prompt[]>(),
  /** `null` declines, which cancels the operation that asked. */
  'network.answer': channel(z.object({ id: z.string(), answer: answerSchema.nullable() })).returns(),
};
