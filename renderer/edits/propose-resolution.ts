import { keepBusy } from '../../core/api/idle';
import { AnswerWriter } from '../../core/assistant/answer';
import {
  readResolution,
  resolutionInstructions,
  resolutionQuestion,
} from '../../core/assistant/conflict-resolution';
import { requireEndpoint } from '../../core/assistant/host';
import type { Api } from '../app/api';
import { obtainConsent } from '../assistant/consent';
import { windowHost } from '../assistant/host';
import type { AskedConflict } from '../conflicts/slots';

const baseMargin = 5;

/** Asks the model for the lines that replace one conflict. It is given no tool, and nothing is written. */
export async function proposeResolution(api: Api, asked: AskedConflict, signal: AbortSignal) {
  const { path, inBase } = asked;
  const share = async (text: string) =>
    (await api('conflicts.share', { path, text }, { signal })).split(/\r?\n/);
  const text = asked.lines.join('\n');
  const [masked, base] = await Promise.all([share(text), share(asked.base)]);
  const request = { ...asked, masked };
  const start = (inBase?.startLine ?? 1) - 1;
  const passage = inBase
    ? base.slice(Math.max(0, start - baseMargin), start + inBase.lines.length + baseMargin)
    : [];
  const content = resolutionQuestion(request, passage.join('\n'));
  await obtainConsent(api, signal);
  const host = windowHost(api);
  const writer = new AnswerWriter(host);
  const { requestReply } = await keepBusy(import('../../core/assistant/request'));
  await requestReply({
    ...{ host, writer, signal, hasContent: true, instructions: resolutionInstructions },
    endpoint: requireEndpoint((await host.status()).endpoint),
    messages: [{ role: 'user', content }],
  });
  const proposed = readResolution(writer.text, request);
  await api('conflicts.checkProposal', { path, text, proposed: proposed.lines.join('\n') }, { signal });
  return { ...proposed, requests: writer.requests };
}
