import { AnswerWriter } from '../core/assistant/answer';
import type { AssistantHost } from '../core/assistant/host';
import type { AssistantRequest } from '../core/assistant/jobs/job';
import { answerWithoutModel, prepareQuestion } from '../core/assistant/jobs/steps';
import { Ledger } from '../core/assistant/ledger';
import { english, inEnglish } from '../core/schemas/message';
import { openRepository } from '../core/settings/trust';
import { assistantHost } from '../electron/model/host';

/** The app's own part of a question or a job, with real tools. It waits for the graph however busy the machine is. */
export async function jobsIn({ root }: { root: string }) {
  const repository = await openRepository(root);
  const host = assistantHost(repository);
  const asking = (ledger = new Ledger(), own: AssistantHost = host) => ({
    host: own,
    writer: new AnswerWriter(own, ledger),
    signal: new AbortController().signal,
    graphTimeoutMs: 600_000,
  });
  return {
    repository,
    host,
    asking,
    async prepare(request: AssistantRequest) {
      const ledger = new Ledger();
      const own = asking(ledger);
      const { text, tools, results = [] } = await prepareQuestion(request, own);
      const context = results.map((result) => result.text).join('\n\n');
      return { ...inEnglish(own.writer.snapshot()), text, tools, context, ledger };
    },
    async answer(request: AssistantRequest) {
      const own = asking();
      await answerWithoutModel(request, { ...own, translate: english });
      const answer = inEnglish(own.writer.snapshot());
      return { ...answer, plain: answer.text.replace(/\(gitmanager-source:[^)]*\)/g, '') };
    },
  };
}
