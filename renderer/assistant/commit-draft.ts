import { t } from 'i18next';
import { keepBusy } from '../../core/api/idle';
import { AnswerWriter } from '../../core/assistant/answer';
import type { SentRequest } from '../../core/schemas/model';
import { notify } from '../app/notices';
import { createRepositoryStore, currentApi } from '../app/window-state';
import { obtainConsent } from './consent';
import { windowHost } from './host';
import { costOf, showSent } from './SentRequests';

/** The requests that were sent for the latest drafted message, whether or not they succeeded. */
export const useDraftRequests = createRepositoryStore<{ requests: SentRequest[] }>(() => ({ requests: [] }));

/** A message for what is staged, in the repository's own style. Rejects with a `Refusal`. */
export async function draftCommitMessage(signal: AbortSignal): Promise<string> {
  const api = currentApi();
  await obtainConsent(api, signal);
  const { draftMessage } = await keepBusy(import('../../core/assistant/commit-message'));
  const host = windowHost(api);
  const writer = new AnswerWriter(host);
  const { requests } = writer;
  const message = await draftMessage(host, writer, signal).finally(() => {
    if (requests.length > 0) useDraftRequests.setState({ requests });
  });
  notify(t('models:sent.drafted', { cost: costOf(requests) }), {
    label: t('models:sent.title'),
    run: () => showSent(requests),
  });
  return message;
}
