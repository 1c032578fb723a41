import type { ModelMessage } from 'ai';
import { msg } from '../schemas/message';
import type { AnswerWriter } from './answer';
import { roomForMessages, tokensOfMessages } from './context/budget';
import { emptyAnswer, HttpFailure } from './endpoint-failure';
import { type FollowUp, followUps } from './follow-ups';
import { type AssistantHost, requireEndpoint } from './host';
import { PlanNews } from './plan-news';
import { type PostOptions, postOnce } from './post';
import { contextPreamble, instructionsFor, interruptedNote, outOfStepsNote, withSubject } from './prompt';
import { loadAdapter } from './providers/table';
import { type ModelReply, requestReply } from './request';
import { type SentResult, SentResults } from './results/sent-results';
import type { Subject } from './subject';
import { summarize } from './summary';
import { offerTools, toolsForQuestion, toolsWantedBy } from './tool-choice';
import { hasImages, runCalls, withoutImages } from './tool-messages';

/** A question that is ready to be sent to the model. */
export interface PreparedQuestion {
  text: string;
  subject?: Subject | undefined;
  /** The tools that the job needs, beside those for reading. By default they are chosen by the text. */
  tools?: readonly string[];
  /** The results that the app gathered. They follow the text in the same message, while sharing is on. */
  results?: readonly SentResult[];
  /** Other text from the repository, such as a log, which is sent on the same terms. */
  context?: string | undefined;
  /** Set to replace the conversation so far with a summary before asking. */
  fromSummary?: boolean;
}

/** Room for the wrapping of results, and for a note from the app. */
const tokensOfNotes = 100;
const reminder: ModelMessage = { role: 'user', content: outOfStepsNote };

function userMessage(...parts: (string | false | undefined)[]): ModelMessage {
  return { role: 'user', content: parts.filter(Boolean).join('\n\n') };
}

/**
 * Returns a reply without its tool calls. Every call in the history needs a result, so one that was not run
 * must go.
 */
function withoutCalls({ content }: ModelReply): ModelMessage {
  const said = content.filter(({ type }) => type !== 'tool-call');
  return { role: 'assistant', content: said.some(({ type }) => type === 'text') ? said : interruptedNote };
}

/**
 * Checks whether an error may mean that the model takes no images. Endpoints have no common way to say so, so
 * any rejection of the request's content counts.
 */
function mayRefuseImages(error: unknown): boolean {
  if (!(error instanceof HttpFailure)) return false;
  return [400, 415, 422].includes(error.status) || /image|vision|multi-?modal/i.test(error.output ?? '');
}

/**
 * Runs the tool loop and holds the message history. A result is dropped from it when it is stale or there is no
 * room. The rest stays, unless sharing is turned off, an image is refused, or the user asks for a summary.
 */
export class Conversation {
  #history: ModelMessage[] = [];
  readonly #results = new SentResults();
  /** The tools that have been offered. The set only grows, so that an endpoint's cache mostly holds. */
  readonly #tools = new Set<string>();
  readonly #plans = new PlanNews();
  #mayHoldContent = false;
  #unfinished: AnswerWriter | null = null;
  #followedUp: FollowUp[] = [];
  #modelWithVision = '';

  constructor(private readonly host: AssistantHost) {}

  /**
   * Asks a question and writes the answer. After a failure or a cancellation, calling it with the same writer
   * resumes from the last completed step.
   */
  async ask(question: PreparedQuestion, writer: AnswerWriter, signal: AbortSignal): Promise<void> {
    const asked = withSubject(question.text, question.subject);
    const { sharesContent } = await this.host.status();
    writer.withoutModel = false;
    for (const name of question.tools ?? toolsForQuestion(question.text)) this.#tools.add(name);
    const news = this.#unfinished !== writer && (await this.#plans.read(this.host, writer, signal));
    const opening = [asked, news].filter(Boolean).join('\n\n');
    this.#begin(opening, sharesContent ? question : {}, writer);
    this.#mayHoldContent ||= sharesContent;
    if (question.fromSummary) {
      const { options } = await this.#prepare(asked, writer, signal);
      this.#history = [
        userMessage(await summarize(this.#history, options), asked, sharesContent && question.context),
      ];
      this.#results.clear();
      writer.notice(msg`From here on, the model has only a summary of what was said and read before.`);
    }
    for (;;) {
      const ending = await this.#answer(asked, writer, signal).catch((error) =>
        writer.isRevising && !signal.aborted ? null : Promise.reject(error),
      );
      if (!ending)
        return writer.notice(msg`The assistant could not be asked to check its unverified citations.`);
      if (writer.isEmpty) throw emptyAnswer();
      const followUp = await this.#followUp(writer, signal);
      this.#history.push(...ending);
      if (!followUp) break;
      this.#history.push(userMessage(followUp));
      writer.endPassage();
    }
    this.#unfinished = null;
  }

  #begin(asked: string, { results = [], context }: Partial<PreparedQuestion>, writer: AnswerWriter): void {
    const unfinished = this.#unfinished;
    this.#unfinished = writer;
    if (unfinished === writer) {
      writer.dropPassage();
      return;
    }
    // Some endpoints refuse a question that does not follow an answer.
    if (unfinished)
      this.#history.push({ role: 'assistant', content: `${unfinished.passage}\n${interruptedNote}` });
    const { history, fresh } = this.#results.beginQuestion(this.#history, results);
    const gathered = fresh.map(({ text }) => text);
    this.#history = [
      ...history,
      userMessage(asked, fresh.length > 0 && contextPreamble, ...gathered, context),
    ];
    this.#followedUp = [];
  }

  /** Reads the current settings, and clears the history if sharing has been turned off. */
  async #prepare(asked: string, writer: AnswerWriter, signal: AbortSignal) {
    const { endpoint, sharesContent: hasContent, maxSteps } = await this.host.status();
    if (this.#mayHoldContent && !hasContent) {
      // The model's replies can quote what it read, so they are dropped too.
      this.#history = [userMessage(asked)];
      this.#results.clear();
      this.#plans.clear();
      writer.notice(msg`Sharing is off, so what was read and said before was not sent again.`);
    }
    this.#mayHoldContent = hasContent;
    const options = { endpoint: requireEndpoint(endpoint), host: this.host, hasContent, writer, signal };
    return { options, maxSteps };
  }

  /** Runs tools until the model answers. Returns the final messages, which are not yet in the history. */
  async #answer(asked: string, writer: AnswerWriter, signal: AbortSignal): Promise<ModelMessage[]> {
    for (let step = 0; ; step++) {
      const { options, maxSteps } = await this.#prepare(asked, writer, signal);
      const mustAnswer = step >= maxSteps;
      const reply = await this.#reply(options, mustAnswer);
      this.#results.markSeen();
      if (mustAnswer) {
        writer.notice(msg`The assistant used all of its steps (${maxSteps}). Ask it to go on.`);
        return [reminder, withoutCalls(reply)];
      }
      if (reply.calls.length === 0) return [withoutCalls(reply)];
      await this.#runCalls(reply, writer, options);
      writer.endPassage();
    }
  }

  /** Returns what every request begins with, and the tokens that this leaves for the messages. */
  async #frame({ endpoint }: PostOptions) {
    const allTools = await this.host.listTools();
    const tools = offerTools(allTools, this.#tools);
    const instructions = instructionsFor(tools);
    return {
      allTools,
      tools,
      instructions,
      room: roomForMessages(endpoint.contextSize, { instructions, tools }),
    };
  }

  async #runCalls(reply: ModelReply, writer: AnswerWriter, options: PostOptions): Promise<void> {
    for (const { toolName, input } of reply.calls)
      for (const name of toolsWantedBy(toolName, input)) this.#tools.add(name);
    const { allTools, room } = await this.#frame(options);
    const history: ModelMessage[] = [...this.#history, { role: 'assistant', content: reply.content }];
    // The new results take the room that is free, or else half of what older results can give up.
    const tokens = Math.max(
      room - tokensOfMessages(history) - tokensOfNotes,
      (room - this.#results.tokensWithoutResults(history)) / 2,
    );
    const { messages, results } = await runCalls(reply, {
      writer,
      signal: options.signal,
      allTools,
      tokens,
      sent: this.#results,
    });
    this.#history = [...this.#results.add(history, results), ...messages];
  }

  async #reply(options: PostOptions, mustAnswer: boolean): Promise<ModelReply> {
    const { tools, instructions, room } = await this.#frame(options);
    this.#history = this.#results.fit(this.#history, room);
    const send = (history: ModelMessage[]) => {
      const messages = mustAnswer ? [...history, reminder] : history;
      return requestReply({ ...options, instructions, messages, tools, mustAnswer });
    };
    if (!hasImages(this.#history)) return send(this.#history);
    try {
      if (await this.#takesImages(options)) return await send(this.#history);
    } catch (error) {
      if (!mayRefuseImages(error)) throw error;
    }
    const plain = withoutImages(this.#history);
    const reply = await send(plain);
    this.#history = plain;
    options.writer.notice(msg`The model does not take this image, and was told only that it is there.`);
    return reply;
  }

  async #takesImages(options: PostOptions): Promise<boolean> {
    const { endpoint } = options;
    const { takesImages } = await loadAdapter(endpoint);
    if (!takesImages || this.#modelWithVision === endpoint.model) return true;
    const sees = await takesImages(endpoint, (path, body) => postOnce(endpoint.url + path, body, options));
    if (sees) this.#modelWithVision = endpoint.model;
    return sees;
  }

  async #followUp(writer: AnswerWriter, signal: AbortSignal): Promise<string | null> {
    for (const followUp of followUps) {
      const round = this.#followedUp.filter((heard) => heard === followUp).length;
      const message = await followUp({ writer, host: this.host, signal, round });
      if (!message) continue;
      this.#followedUp.push(followUp);
      return message;
    }
    return null;
  }
}
