import { msg } from '../../schemas/message';
import { lookUpReferences } from '../citing/look-up';
import { roomForMessages } from '../context/budget';
import { keepChanges } from '../context/changes';
import type { AnswerSession } from '../context/context-builder';
import { ContextBuilder } from '../context/context-builder';
import { keepRepositoryState } from '../context/repository-state';
import type { PreparedQuestion } from '../conversation';
import { explainFromGit } from '../explain/from-git';
import { conflictNote, instructionsFor } from '../prompt';
import { changeTools, offerTools } from '../tool-choice';
import { callChain } from './call-chain';
import { describeBranch } from './describe-branch';
import { fix } from './fix';
import { introduce } from './introduce';
import type { AssistantRequest, JobOf, JobSteps, LocalAnswerSession } from './job';
import { question } from './question';
import { review } from './review';
import { split } from './split';
import { why } from './why';

function explain({ changes }: JobOf<'explain'>): JobSteps {
  return {
    task: 'Lead with the purpose, then what behaves differently, then any risk. Pass on what the review did not check.',
    tools: changeTools,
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
    case 'fix':
      return fix(job);
  }
}

/** The part of the model's context that a question may start with. The rest is for what the model reads. */
const shareOfContext = 0.7;

/** Returns the tokens for a question's first context: the setting, or less if the model's context is small. */
async function firstContextTokens({ host }: AnswerSession, chosen: readonly string[]): Promise<number> {
  const { endpoint, contextTokens } = await host.status();
  if (!endpoint) return contextTokens;
  const tools = offerTools(await host.listTools(), chosen);
  const room = roomForMessages(endpoint.contextSize, { tools, instructions: instructionsFor(tools) });
  return Math.min(contextTokens, room * shareOfContext);
}

/** Gathers a request's context, and returns the question to send to the model. */
export async function prepareQuestion(
  request: AssistantRequest,
  session: AnswerSession,
): Promise<PreparedQuestion> {
  const { host, writer } = session;
  const { task, tools, context, gather } = stepsOf(request);
  const tokens = await firstContextTokens(session, tools);
  const builder = new ContextBuilder(session, tokens);
  let isStopped = false;
  if ((await host.status()).sharesContent && tokens > 0) {
    writer.delay(msg`Reading what is relevant…`);
    try {
      isStopped = Boolean((await keepRepositoryState(builder, Boolean(request.job)))?.operation);
      await gather(builder);
    } finally {
      writer.delay(null);
    }
  }
  const { text, subject, language, job } = request;
  const name = language && new Intl.DisplayNames('en', { type: 'language' }).of(language);
  const note = [task, isStopped && !job && conflictNote, name && `Answer in ${name}.`]
    .filter(Boolean)
    .join(' ');
  // Sharing may have been turned off meanwhile, and context that is not sent must stay out of the ledger.
  const results = (await host.status()).sharesContent ? builder.flush() : [];
  return { text: note ? `${text}\n\n[From the app: ${note}]` : text, subject, tools, results, context };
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
  await lookUpReferences(writer, session.host, session.signal);
}
