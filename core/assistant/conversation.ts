import type { ModelMessage, ToolResultPart } from 'ai';
import { msg } from '../schemas/message';
import type { AnswerWriter } from './answer';
import { emptyAnswer } from './endpoint-failure';
import { type Host, requireEndpoint } from './host';
import { cutShort, instructions, outOfSteps, withSubject } from './prompt';
import { requestReply } from './request';
import type { Subject } from './subject';

export interface Question {
  text: string;
  subject?: Subject | undefined;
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

/** The tool loop, and what the model has been told so far. That only grows, until sharing is turned off. */
export class Conversation {
  #history: ModelMessage[] = [];
  #mayHoldContent = false;
  #unfinished: AnswerWriter | null = null;

  constructor(private readonly host: Host) {}

  /** Writes the answer. After a failure or a stop, the same writer goes on from the last whole step. */
  async ask({ text, subject }: Question, writer: AnswerWriter, signal: AbortSignal): Promise<void> {
    const question: ModelMessage = { role: 'user', content: withSubject(text, subject) };
    writer.withoutModel = false;
    this.#begin(question, writer);
    const tools = await this.host.listTools();
    for (let step = 0; ; step++) {
      const { endpoint, sharesContent, maxSteps } = await this.host.status();
      if (this.#mayHoldContent && !sharesContent) {
        // The model's own words can quote what it read, so they go too.
        this.#history = [question];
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
      if (mustAnswer || reply.calls.length === 0)
        return this.#end([...reminder, withoutCalls(reply)], writer);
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
  }

  #end(lastMessages: ModelMessage[], writer: AnswerWriter): void {
    if (writer.isEmpty) throw emptyAnswer();
    this.#history.push(...lastMessages);
    this.#unfinished = null;
  }
}
