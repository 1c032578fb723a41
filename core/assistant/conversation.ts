import type { ModelMessage, ToolResultPart } from 'ai';
import { msg } from '../schemas/message';
import type { AnswerWriter } from './answer';
import { emptyAnswer } from './endpoint-failure';
import { type FollowUp, followUps } from './follow-ups';
import { type Host, requireEndpoint } from './host';
import { cutShort, instructions, outOfSteps, withSubject } from './prompt';
import { requestReply } from './request';
import type { Subject } from './subject';

export interface Question {
  text: string;
  subject?: Subject | undefined;
  /** What the app has gathered. It follows the text in the same message, and only while sharing is on. */
  context?: string | undefined;
}

type Reply = Awaited<ReturnType<typeof requestReply>>;

function runCalls({ calls }: Reply, writer: AnswerWriter, signal: AbortSignal): Promise<ToolResultPart[]> {
  return Promise.all(
    calls.map(async ({ toolCallId, toolName, input }) => {
      const value = JSON.stringify(await writer.call(toolName, input, signal));
      return { type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } } as const;
    }),
  );
}

/** A call that was not run cannot stay in the history, where each needs its result. */
function withoutCalls({ content }: Reply): ModelMessage {
  const said = content.filter(({ type }) => type !== 'tool-call');
  return { role: 'assistant', content: said.some(({ type }) => type === 'text') ? said : cutShort };
}

function asMessage({ text, subject, context }: Question, sharesContent: boolean): ModelMessage {
  const parts = [withSubject(text, subject), sharesContent && context];
  return { role: 'user', content: parts.filter(Boolean).join('\n\n') };
}

/** The tool loop, and what the model has been told so far. That only grows, until sharing is turned off. */
export class Conversation {
  #history: ModelMessage[] = [];
  #mayHoldContent = false;
  #unfinished: AnswerWriter | null = null;
  #followedUp: FollowUp[] = [];

  constructor(private readonly host: Host) {}

  /** Writes the answer. After a failure or a stop, the same writer goes on from the last whole step. */
  async ask(question: Question, writer: AnswerWriter, signal: AbortSignal): Promise<void> {
    writer.withoutModel = false;
    const { sharesContent } = await this.host.status();
    this.#begin(asMessage(question, sharesContent), writer);
    this.#mayHoldContent ||= sharesContent;
    for (;;) {
      const ending = await this.#answer(question, writer, signal);
      if (writer.isEmpty) throw emptyAnswer();
      const followUp = await this.#followUp(writer, signal);
      this.#history.push(...ending);
      if (!followUp) break;
      this.#history.push({ role: 'user', content: followUp });
      writer.settle();
    }
    this.#unfinished = null;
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

  /** Runs tools until the model answers. The messages that end the answer are not yet in the history. */
  async #answer(question: Question, writer: AnswerWriter, signal: AbortSignal): Promise<ModelMessage[]> {
    const tools = await this.host.listTools();
    for (let step = 0; ; step++) {
      const { endpoint, sharesContent, maxSteps } = await this.host.status();
      if (this.#mayHoldContent && !sharesContent) {
        // The model's own words can quote what it read, so they go too.
        this.#history = [asMessage(question, false)];
        writer.notice(msg`Sharing is off, so what was read and said before was not sent again.`);
      }
      this.#mayHoldContent = sharesContent;
      const mustAnswer = step >= maxSteps;
      const reminder: ModelMessage[] = mustAnswer ? [{ role: 'user', content: outOfSteps }] : [];
      const reply = await requestReply({
        endpoint: requireEndpoint(endpoint),
        host: this.host,
        hasContent: sharesContent,
        instructions,
        messages: [...this.#history, ...reminder],
        tools,
        mustAnswer,
        writer,
        signal,
      });
      if (mustAnswer) writer.notice(msg`The assistant used all of its steps (${maxSteps}). Ask it to go on.`);
      if (mustAnswer || reply.calls.length === 0) return [...reminder, withoutCalls(reply)];
      const results = await runCalls(reply, writer, signal);
      this.#history.push({ role: 'assistant', content: reply.content }, { role: 'tool', content: results });
      writer.settle();
    }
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
}
