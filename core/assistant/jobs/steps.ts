import { msg } from '../../schemas/message';
import { keepChanges } from '../context/changes';
import type { Asking } from '../context/context-builder';
import { Briefing } from '../context/context-builder';
import type { Question } from '../conversation';
import { explainFromGit } from '../explain/from-git';
import { callChain } from './call-chain';
import { describeBranch } from './describe-branch';
import { introduce } from './introduce';
import type { Answering, JobOf, Request, Steps } from './job';
import { question } from './question';
import { review } from './review';
import { split } from './split';
import { why } from './why';

function explain({ changes }: JobOf<'explain'>): Steps {
  return {
    task: '',
    gather: (briefing) => keepChanges(briefing, changes, 1),
    describe: (_, answering) => explainFromGit(changes, answering).then(() => []),
  };
}

function stepsOf({ job, ...asked }: Request): Steps {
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
 * Does the app's own reading, and gives the question as it goes to the model.
 * `told` holds the context of the conversation so far, none of which is sent twice.
 */
export async function prepareQuestion(
  request: Request,
  asking: Asking,
  told?: Set<string>,
): Promise<Question> {
  const { host, writer } = asking;
  const { task, gather } = stepsOf(request);
  const { contextTokens, sharesContent } = await host.status();
  const briefing = new Briefing(asking, contextTokens);
  // The conversation is about to drop its history.
  if (!sharesContent) told?.clear();
  if (sharesContent && contextTokens > 0) {
    writer.delay(msg`Reading what is relevant…`);
    await gather(briefing).finally(() => writer.delay(null));
  }
  const { text, subject, language } = request;
  const name = language && new Intl.DisplayNames('en', { type: 'language' }).of(language);
  const note = [task, name && `Answer in ${name}.`].filter(Boolean).join(' ');
  // Sharing may have been turned off meanwhile, and what is not sent must stay out of the ledger.
  const context = (await host.status()).sharesContent ? briefing.handOver(told) : undefined;
  return { text: note ? `${text}\n\n[From the app: ${note}]` : text, subject, context };
}

/** Writes what Git, the graph and a search can say by themselves. */
export async function answerWithoutModel(request: Request, answering: Answering): Promise<void> {
  const { writer } = answering;
  writer.withoutModel = true;
  const briefing = new Briefing(answering);
  const paragraphs = await stepsOf(request).describe(briefing, answering);
  briefing.handOver();
  writer.write(paragraphs.filter(Boolean).join('\n\n'));
}
