import { msg } from '../../schemas/message';
import { keepChanges } from '../context/changes';
import type { AnswerSession } from '../context/context-builder';
import { ContextBuilder } from '../context/context-builder';
import type { PreparedQuestion } from '../conversation';
import { explainFromGit } from '../explain/from-git';
import { callChain } from './call-chain';
import { describeBranch } from './describe-branch';
import { introduce } from './introduce';
import type { AssistantRequest, JobOf, JobSteps, LocalAnswerSession } from './job';
import { question } from './question';
import { review } from './review';
import { split } from './split';
import { why } from './why';

function explain({ changes }: JobOf<'explain'>): JobSteps {
  return {
    task: '',
    gather: (builder) => keepChanges(builder, changes, 1),
    describe: (_, session) => explainFromGit(changes, session).then(() => []),
  };
}

function stepsOf({ job, ...asked }: AssistantRequest): JobSteps {
  switch (job?.kind) {
    case undefined:
      return question(asked);
    case 'explain':
      return explain(job);
    case 'introduce':
      return introduce;
    case 'chain':
      return callChain(job);
    case 'why':
      return why(job);
    case 'review':
      return review(job);
    case 'describe':
      return describeBranch(job);
    case 'split':
      return split;
  }
}

/**
 * Gathers a request's context, and returns the question to send to the model. `alreadySent` holds the context
 * sent earlier in the conversation, which is not sent again.
 */
export async function prepareQuestion(
  request: AssistantRequest,
  session: AnswerSession,
  alreadySent?: Set<string>,
): Promise<PreparedQuestion> {
  const { host, writer } = session;
  const { task, gather } = stepsOf(request);
  const { contextTokens, sharesContent } = await host.status();
  const builder = new ContextBuilder(session, contextTokens);
  // The conversation is about to drop its history.
  if (!sharesContent) alreadySent?.clear();
  if (sharesContent && contextTokens > 0) {
    writer.delay(msg`Reading what is relevant…`);
    await gather(builder).finally(() => writer.delay(null));
  }
  const { text, subject, language } = request;
  const name = language && new Intl.DisplayNames('en', { type: 'language' }).of(language);
  const note = [task, name && `Answer in ${name}.`].filter(Boolean).join(' ');
  // Sharing may have been turned off meanwhile, and context that is not sent must stay out of the ledger.
  const context = (await host.status()).sharesContent ? builder.flush(alreadySent) : undefined;
  return { text: note ? `${text}\n\n[From the app: ${note}]` : text, subject, context };
}

/** Answers a request from Git, the code graph and search alone. */
export async function answerWithoutModel(
  request: AssistantRequest,
  session: LocalAnswerSession,
): Promise<void> {
  const { writer } = session;
  writer.withoutModel = true;
  const builder = new ContextBuilder(session);
  const paragraphs = await stepsOf(request).describe(builder, session);
  builder.flush();
  writer.write(paragraphs.filter(Boolean).join('\n\n'));
}
