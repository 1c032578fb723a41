import { english, type Message, msg } from '../schemas/message';
import type { SentRequest } from '../schemas/model';
import { Refusal, type RefusalData } from '../schemas/refusal';
import { isToolRefusal, resultOf, type ToolOutcome } from '../schemas/tool';
import {
  asLink,
  type CheckedCitation,
  type CitedText,
  checkCitations,
  distinctCitations,
  withoutOpenLink,
} from './citations';
import { replaceSpans } from './citing/markdown-tree';
import type { Host } from './host';
import { Ledger } from './ledger';

export interface TraceEntry {
  tool: string;
  arguments: unknown;
  state: 'running' | 'done' | 'refused';
  error?: RefusalData;
  /** The model did not ask for it. */
  byApp?: true;
}

export interface Answer {
  /** Markdown, in which every citation is a whole link, however it was written. */
  text: string;
  citations: CheckedCitation[];
  trace: TraceEntry[];
  /** The ids of the plans that were proposed. */
  plans: string[];
  notices: Message[];
  /** Why nothing is arriving just now. */
  delay: Message | null;
  withoutModel: boolean;
  requests: SentRequest[];
}

/** Some models think aloud first. A tag that has only begun is held back, as a terminal cannot take it back. */
function withoutThinking(passage: string): string {
  return '<think>'.startsWith(passage) ? '' : passage.replace(/^<think>.*?(?:<\/think>\s*|$)/s, '');
}

/** Each report has the whole answer parsed again, so reports come less often as it grows. */
function msUntilReport(text: string): number {
  return 50 + text.length / 100;
}

/** An answer while it is being written. Every tool call goes through it, and so into the trace and ledger. */
export class AnswerWriter {
  withoutModel = false;
  readonly requests: SentRequest[] = [];
  #settled = '';
  #passage = '';
  #isFinished = false;
  /** What stays in view while the model is writing the answer again. */
  #draft: CitedText | null = null;
  #trace: TraceEntry[] = [];
  #plans: string[] = [];
  #notices = new Map<string, Message>();
  #delay: Message | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly host: Host,
    private readonly ledger = new Ledger(),
    private readonly onChange = () => {},
  ) {}

  get text(): string {
    return [this.#settled, withoutThinking(this.#passage)].filter(Boolean).join('\n\n');
  }

  get isEmpty(): boolean {
    return !this.text && !this.#draft && this.#plans.length === 0 && this.#notices.size === 0;
  }

  /** What was written since the last `settle`. */
  get passage(): string {
    return this.#passage;
  }

  write(text: string): void {
    this.#passage = (this.#passage + text).trimStart();
    this.#isFinished = false;
    this.#changed();
  }

  settle(): void {
    this.#settled = this.text;
    this.#passage = '';
  }

  dropPassage(): void {
    this.#passage = '';
    this.#changed();
  }

  get isRevising(): boolean {
    return this.#draft !== null;
  }

  /** The answer as it was written, with its citations checked. */
  cited(): CitedText {
    const markdown = this.#isFinished || this.withoutModel ? this.text : withoutOpenLink(this.text);
    return this.#draft ?? checkCitations(markdown, this.ledger, { byModel: !this.withoutModel });
  }

  /** What is written from here on is to replace the answer. */
  revise(): void {
    this.#draft = this.cited();
    [this.#settled, this.#passage] = ['', ''];
    this.#changed();
  }

  /** The model has had its say. A revision takes the draft's place, unless it is only a remark on it. */
  finish(): CitedText {
    const draft = this.#draft;
    [this.#draft, this.#isFinished] = [null, true];
    if (!draft) return this.cited();
    // Words before a tool call only announce it.
    const revision = withoutThinking(this.#passage);
    const citationsIn = (markdown: string) => checkCitations(markdown, this.ledger).spans;
    const isRemark =
      citationsIn(revision).length === 0 && citationsIn(draft.markdown).some(({ verified }) => verified);
    this.#settled = isRemark || !revision ? draft.markdown : '';
    this.notice(
      msg`The first draft had citations that could not be verified, so the assistant was asked to check them.`,
    );
    return this.cited();
  }

  notice(message: Message): void {
    this.#notices.set(english(message), message);
    this.#changed();
  }

  delay(reason: Message | null): void {
    this.#delay = reason;
    this.#changed();
  }

  async call(tool: string, args: unknown, signal: AbortSignal): Promise<ToolOutcome> {
    const position = this.#trace.push({ tool, arguments: args, state: 'running' }) - 1;
    this.#changed();
    const outcome = await this.host
      .callTool(tool, args, signal)
      .catch((error): ToolOutcome => ({ error: Refusal.from(error).toJSON() }));
    const ending = isToolRefusal(outcome) && ({ state: 'refused', error: outcome.error } as const);
    this.#trace[position] = { tool, arguments: args, ...(ending || { state: 'done' }) };
    if (tool.startsWith('propose_') && 'id' in outcome) this.#plans.push(String(outcome.id));
    this.#changed();
    // Before the ledger: a result that was stopped on its way never reaches the model.
    signal.throwIfAborted();
    this.ledger.record(outcome);
    return outcome;
  }

  /** Enters a call that the app made by itself, with as much of its result as was used. */
  record(tool: string, args: unknown, outcome: ToolOutcome): void {
    const ending = isToolRefusal(outcome) && ({ state: 'refused', error: outcome.error } as const);
    this.#trace.push({ tool, arguments: args, byApp: true, ...(ending || { state: 'done' }) });
    this.ledger.record(outcome);
    this.#changed();
  }

  /** Calls a tool whose result is needed, and throws its refusal. */
  async read<Result>(tool: string, args: object, signal: AbortSignal): Promise<Result> {
    return resultOf(await this.call(tool, args, signal));
  }

  snapshot(): Answer {
    const cited = this.cited();
    return {
      text: replaceSpans(cited.markdown, cited.spans, asLink),
      citations: distinctCitations(cited),
      trace: [...this.#trace],
      plans: [...this.#plans],
      notices: [...this.#notices.values()],
      delay: this.#delay ?? (this.#draft && msg`Checking the citations that could not be verified…`),
      withoutModel: this.withoutModel,
      requests: [...this.requests],
    };
  }

  #changed(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.onChange();
    }, msUntilReport(this.text));
  }
}
