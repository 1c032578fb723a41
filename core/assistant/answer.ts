import type { Message } from '../schemas/message';
import type { SentRequest } from '../schemas/model';
import { Refusal, type RefusalData } from '../schemas/refusal';
import { isToolRefusal, type ToolOutcome } from '../schemas/tool';
import { type CheckedCitation, checkCitations } from './citations';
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
  /** Markdown. */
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
  #trace: TraceEntry[] = [];
  #plans: string[] = [];
  #notices = new Set<Message>();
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
    return !this.text && this.#plans.length === 0 && this.#notices.size === 0;
  }

  /** What was written since the last `settle`. */
  get passage(): string {
    return this.#passage;
  }

  write(text: string): void {
    this.#passage = (this.#passage + text).trimStart();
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

  notice(message: Message): void {
    this.#notices.add(message);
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
    if (tool === 'propose_plan' && 'id' in outcome) this.#plans.push(String(outcome.id));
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
    const outcome = await this.call(tool, args, signal);
    if (isToolRefusal(outcome)) throw Refusal.revive(outcome.error);
    return outcome as Result;
  }

  snapshot(): Answer {
    return {
      text: this.text,
      citations: checkCitations(this.text, this.ledger),
      trace: [...this.#trace],
      plans: [...this.#plans],
      notices: [...this.#notices],
      delay: this.#delay,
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
