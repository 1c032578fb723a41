import type { ModelMessage } from 'ai';
import type { Citation } from '../../schemas/citation';
import { tokensOfMessages } from '../context/budget';
import { citationsIn } from '../ledger';
import { callText } from './result-text';

/** A tool's result as it stands in the conversation. */
export interface SentResult {
  call: string;
  text: string;
  /** The files on disk that it shows. */
  files: Pick<Citation, 'path' | 'sha256'>[];
  /** Set for a call that the model made. Without it, the text is a part of a question. */
  toolCallId?: string;
}

export function sentResult(tool: string, args: unknown, result: object, text: string): SentResult {
  const files = citationsIn(result).filter(({ rev, stage }) => !rev && stage === undefined);
  return { call: callText(tool, args), text, files };
}

function isSame(one: SentResult, other: SentResult): boolean {
  return one.call === other.call && one.text === other.text;
}

const reasons = {
  old: 'it belonged to an earlier question',
  room: 'the context is full',
  changed: 'a file in it has changed since',
  repeated: 'a later result replaces it',
};

function without(history: ModelMessage[], { call, text, toolCallId }: SentResult, reason: string) {
  const value = `[From the app: the result of ${call} was dropped, since ${reason}.]`;
  let isDone = false;
  return history.map((message): ModelMessage => {
    if (message.role === 'tool') {
      const content = message.content.map((part) => {
        const isIt = part.type === 'tool-result' && part.toolCallId === toolCallId;
        if (isDone || !isIt || part.output.type !== 'text' || part.output.value !== text) return part;
        isDone = true;
        return { ...part, output: { type: 'text', value } as const };
      });
      return { ...message, content };
    }
    if (isDone || toolCallId || message.role !== 'user' || typeof message.content !== 'string')
      return message;
    isDone = message.content.includes(text);
    return { ...message, content: message.content.replace(text, () => value) };
  });
}

/**
 * Tracks the results in a conversation's history, and drops those that are stale or that no longer fit. A
 * dropped result leaves a line that names its call, so that the model can make it again.
 */
export class SentResults {
  /** In the order in which they are given up for room. */
  #live: (SentResult & { question: number })[] = [];
  #question = 0;
  #unseen = 0;

  clear(): void {
    this.#live = [];
  }

  /** Checks whether the history holds this very result, so that it need not be sent again. */
  holds(result: SentResult): boolean {
    return this.#live.some((live) => isSame(live, result));
  }

  /**
   * Starts a question. It returns the history without the results that are older than the question before,
   * and those of the question's own results that the history does not hold yet.
   */
  beginQuestion(history: ModelMessage[], results: readonly SentResult[]) {
    this.#question++;
    const fresh = results.filter((result) => !this.holds(result));
    // The app gathers the most important first, so the last are the first to go.
    const current = this.add(history, results.toReversed());
    return {
      history: this.#drop(current, ({ question }) => question < this.#question - 1, reasons.old),
      fresh,
    };
  }

  /** Notes results that are about to join the history, and returns it without those that they outdate. */
  add(history: ModelMessage[], results: readonly SentResult[]): ModelMessage[] {
    const latest = results.map((result) => this.#live.find((live) => isSame(live, result)) ?? result);
    this.#live = this.#live.filter((live) => !latest.includes(live));
    const now = new Map(results.flatMap(({ files }) => files.map(({ path, sha256 }) => [path, sha256])));
    const hasChanged = ({ files }: SentResult) =>
      files.some(({ path, sha256 }) => (now.get(path) ?? sha256) !== sha256);
    // Proposing twice makes two plans.
    const isRepeated = ({ call }: SentResult) =>
      !call.startsWith('propose_') && results.some((result) => result.call === call);
    const rest = this.#drop(this.#drop(history, hasChanged, reasons.changed), isRepeated, reasons.repeated);
    this.#live.push(...latest.map((result) => ({ ...result, question: this.#question })));
    this.#unseen = latest.length;
    return rest;
  }

  /** Notes that the model has replied to the latest results, which may now be dropped like the others. */
  markSeen(): void {
    this.#unseen = 0;
  }

  /** Drops the oldest results until the history fits. The latest stay, since the model has not seen them yet. */
  fit(history: ModelMessage[], tokens: number): ModelMessage[] {
    let fitted = history;
    while (this.#live.length > this.#unseen && tokensOfMessages(fitted) > tokens) {
      const [oldest] = this.#live;
      fitted = this.#drop(fitted, (live) => live === oldest, reasons.room);
    }
    return fitted;
  }

  /** Returns the tokens of the history if every result were dropped. */
  tokensWithoutResults(history: ModelMessage[]): number {
    return tokensOfMessages(this.#live.reduce((rest, live) => without(rest, live, reasons.room), history));
  }

  #drop(history: ModelMessage[], isStale: (live: SentResult & { question: number }) => boolean, why: string) {
    const stale = this.#live.filter(isStale);
    this.#live = this.#live.filter((live) => !stale.includes(live));
    return stale.reduce((rest, result) => without(rest, result, why), history);
  }
}
