import type { ModelMessage } from 'ai';
import { msg } from '../schemas/message';
import type { AnswerWriter } from './answer';
import { emptyAnswer, Rejection } from './endpoint-failure';
import { type FollowUp, followUps } from './follow-ups';
import { type Host, requireEndpoint } from './host';
import { type Delivery, postOnce } from './post';
import { cutShort, instructions, outOfSteps, withSubject } from './prompt';
import { loadDialect } from './providers/table';
import { type Reply, requestReply } from './request';
import type { Subject } from './subject';
import { summarize } from './summary';
import { hasImages, runCalls, withoutImages } from './tool-messages';

export interface Question {
  text: string;
  subject?: Subject | undefined;
  /** What the app has gathered. It follows the text in the same message, and only while sharing is on. */
  context?: string | undefined;
  /** A summary first takes the place of all that was said and read. */
  fromSummary?: boolean;
}

const reminder: ModelMessage = { role: 'user', content: outOfSteps };

function userMessage(...parts: (string | false | undefined)[]): ModelMessage {
  return { role: 'user', content: parts.filter(Boolean).join('\n\n') };
}

/** A call that was not run cannot stay in the history, where each needs its result. */
function withoutCalls({ content }: Reply): ModelMessage {
  const said = content.filter(({ type }) => type !== 'tool-call');
  return { role: 'assistant', content: said.some(({ type }) => type === 'text') ? said : cutShort };
}

/** Endpoints have no common way to say so, so any complaint about the request counts. */
function mayRefuseImages(error: unknown): boolean {
  if (!(error instanceof Rejection)) return false;
  return [400, 415, 422].includes(error.status) || /image|vision|multi-?modal/i.test(error.output ?? '');
}

/**
 * The tool loop, and what the model has been told so far. That only grows, until sharing is turned off, an
 * image is refused, or the user asks for a summary.
 */
export class Conversation {
  #history: ModelMessage[] = [];
  #mayHoldContent = false;
  #unfinished: AnswerWriter | null = null;
  #followedUp: FollowUp[] = [];
  #sightedModel = '';

  constructor(private readonly host: Host) {}

  /** Writes the answer. After a failure or a stop, the same writer goes on from the last whole step. */
  async ask(question: Question, writer: AnswerWriter, signal: AbortSignal): Promise<void> {
    const asked = withSubject(question.text, question.subject);
    const { sharesContent } = await this.host.status();
    writer.withoutModel = false;
    this.#begin(userMessage(asked, sharesContent && question.context), writer);
    this.#mayHoldContent ||= sharesContent;
    if (question.fromSummary) {
      const { delivery } = await this.#prepare(asked, writer, signal);
      this.#history = [userMessage(await summarize(this.#history, delivery), asked)];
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
      writer.settle();
    }
    this.#unfinished = null;
  }

  #begin(question: ModelMessage, writer: AnswerWriter): void {
    const unfinished = this.#unfinished;
    this.#unfinished = writer;
    if (unfinished === writer) {
      writer.dropPassage();
      return;
    }
    // Some endpoints refuse a question that does not follow an answer.
    if (unfinished) this.#history.push({ role: 'assistant', content: `${unfinished.passage}\n${cutShort}` });
    this.#history.push(question);
    this.#followedUp = [];
  }

  /** Reads the settings afresh, and makes the history obey them. */
  async #prepare(asked: string, writer: AnswerWriter, signal: AbortSignal) {
    const { endpoint, sharesContent: hasContent, maxSteps } = await this.host.status();
    if (this.#mayHoldContent && !hasContent) {
      // The model's own words can quote what it read, so they go too.
      this.#history = [userMessage(asked)];
      writer.notice(msg`Sharing is off, so what was read and said before was not sent again.`);
    }
    this.#mayHoldContent = hasContent;
    const delivery = { endpoint: requireEndpoint(endpoint), host: this.host, hasContent, writer, signal };
    return { delivery, maxSteps };
  }

  /** Runs tools until the model answers. The messages that end the answer are not yet in the history. */
  async #answer(asked: string, writer: AnswerWriter, signal: AbortSignal): Promise<ModelMessage[]> {
    for (let step = 0; ; step++) {
      const { delivery, maxSteps } = await this.#prepare(asked, writer, signal);
      const mustAnswer = step >= maxSteps;
      const reply = await this.#reply(delivery, mustAnswer);
      if (mustAnswer) {
        writer.notice(msg`The assistant used all of its steps (${maxSteps}). Ask it to go on.`);
        return [reminder, withoutCalls(reply)];
      }
      if (reply.calls.length === 0) return [withoutCalls(reply)];
      const results = await runCalls(reply, writer, signal);
      this.#history.push({ role: 'assistant', content: reply.content }, ...results);
      writer.settle();
    }
  }

  async #reply(delivery: Delivery, mustAnswer: boolean): Promise<Reply> {
    const tools = await this.host.listTools();
    const send = (history: ModelMessage[]) => {
      const messages = mustAnswer ? [...history, reminder] : history;
      return requestReply({ ...delivery, instructions, messages, tools, mustAnswer });
    };
    if (!hasImages(this.#history)) return send(this.#history);
    try {
      if (await this.#takesImages(delivery)) return await send(this.#history);
    } catch (error) {
      if (!mayRefuseImages(error)) throw error;
    }
    const plain = withoutImages(this.#history);
    const reply = await send(plain);
    this.#history = plain;
    delivery.writer.notice(msg`The model does not take this image, and was told only that it is there.`);
    return reply;
  }

  async #takesImages(delivery: Delivery): Promise<boolean> {
    const { endpoint } = delivery;
    const { takesImages } = await loadDialect(endpoint);
    if (!takesImages || this.#sightedModel === endpoint.model) return true;
    const sees = await takesImages(endpoint, (path, body) => postOnce(endpoint.url + path, body, delivery));
    if (sees) this.#sightedModel = endpoint.model;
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
