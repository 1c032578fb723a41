import type { networkChannels } from '../../core/api/network';
import { answerPrompt, listPrompts } from '../network/prompts';
import type { Handlers } from './handler';

export const networkHandlers: Handlers<typeof networkChannels> = {
  'network.prompts': (_, { window }) => listPrompts(window),
  'network.answer': ({ id, answer }, { window }) => answerPrompt(window, id, answer),
};
