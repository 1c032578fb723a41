import { AnswerWriter } from '../../core/assistant/answer';
import {
  type ConflictAtHand,
  readResolution,
  resolutionInstructions,
  resolutionQuestion,
} from '../../core/assistant/conflict-resolution';
import { requireEndpoint } from '../../core/assistant/host';
import type { Api } from '../app/api';
import { obtainConsent } from '../assistant/consent';
import { windowHost } from '../assistant/host';

/** Asks the model for the lines that replace one conflict. It is given no tool, and nothing is written. */
export async function proposeResolution(
  api: Api,
  unmasked: Omit<ConflictAtHand, 'masked'>,
  signal: AbortSignal,
) {
  const { path } = unmasked;
  const text = unmasked.lines.join('\n');
  const atHand = {
    ...unmasked,
    masked: (await api('conflicts.share', { path, text }, { signal })).split('\n'),
  };
  const content = resolutionQuestion(atHand);
  await obtainConsent(api, signal);
  const host = windowHost(api);
  const writer = new AnswerWriter(host);
  const { requestReply } = await import('../../core/assistant/request');
  await requestReply({
    ...{ host, writer, signal, hasContent: true, instructions: resolutionInstructions },
    endpoint: requireEndpoint((await host.status()).endpoint),
    messages: [{ role: 'user', content }],
  });
  const proposed = readResolution(writer.text, atHand);
  await api('conflicts.checkProposal', { path, text, proposed: proposed.lines.join('\n') }, { signal });
  return { ...proposed, requests: writer.requests };
}
