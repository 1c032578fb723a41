import { type LineRange, parseCitation } from '../../schemas/citation';
import { inEnglish, msg } from '../../schemas/message';
import type { ReadFileResult } from '../../schemas/reading';
import { Refusal } from '../../schemas/refusal';
import { isToolRefusal, resultOf, type ToolOutcome } from '../../schemas/tool';
import type { AnswerWriter } from '../answer';
import { shortenCitation } from '../citing/short-citations';
import type { AssistantHost } from '../host';
import { Ledger } from '../ledger';
import { contextPreamble } from '../prompt';
import { estimateTokens, type Shorten, shortenLists } from './budget';

/** What is needed to call tools while one answer is being prepared. */
export interface AnswerSession {
  host: AssistantHost;
  writer: AnswerWriter;
  signal: AbortSignal;
  /** How long a call may wait for the code graph, which may be building its first index. */
  graphTimeoutMs?: number;
}

interface ToolCall {
  tool: string;
  args: object;
}

/** A tool call with its result. */
export interface FetchedResult<Result> extends ToolCall {
  result: Result;
}

interface KeepOptions<Result> {
  /** The fraction of the remaining token budget that the result may use. */
  share?: number;
  shorten?: Shorten<Result>;
}

const defaultGraphTimeoutMs = 5000;
const graphTools = new Set([
  'find_symbol',
  'get_callers',
  'get_callees',
  'get_call_path',
  'get_impact',
  'review_changes',
]);

function lineOf({ tool, args }: ToolCall, result: object): string {
  return `${tool} ${JSON.stringify(args)} returned ${JSON.stringify(inEnglish(result), shortenCitation)}`;
}

/**
 * Builds the context that is sent with a question. The app fetches tool results and keeps the useful ones
 * within a token budget. Only kept results reach the model and the ledger.
 */
export class ContextBuilder {
  readonly #kept: FetchedResult<ToolOutcome>[] = [];
  readonly #covered = new Ledger();
  #tokensLeft: number;
  #isGraphLate = false;

  constructor(
    private readonly session: AnswerSession,
    tokens = Number.POSITIVE_INFINITY,
  ) {
    this.#tokensLeft = tokens - estimateTokens(contextPreamble);
  }

  get writer(): AnswerWriter {
    return this.session.writer;
  }

  async #call(tool: string, args: object, timeoutMs: number | null): Promise<ToolOutcome> {
    const { host, signal } = this.session;
    const limited = AbortSignal.any([
      signal,
      ...(timeoutMs === null ? [] : [AbortSignal.timeout(timeoutMs)]),
    ]);
    // A call that is still queued does not react to its signal, so the wait is ended here.
    const givenUp = new Promise<never>((_, reject) =>
      limited.addEventListener('abort', () => reject(limited.reason)),
    );
    const outcome = await Promise.race([host.callTool(tool, args, limited), givenUp]).catch(
      (error): ToolOutcome => ({ error: Refusal.from(error).toJSON() }),
    );
    givenUp.catch(() => {});
    signal.throwIfAborted();
    if (limited.aborted) {
      this.#isGraphLate = true;
      this.writer.notice(msg`The code graph is not ready yet, so this started without it.`);
    }
    return outcome;
  }

  /** Fetches an optional result, or returns the refusal. Graph tools are given a time limit. */
  async fetchOrRefusal<Result>(tool: string, args: object): Promise<FetchedResult<Result> | Refusal> {
    const needsGraph = graphTools.has(tool);
    if (needsGraph && this.#isGraphLate) return Refusal.from(new DOMException('', 'AbortError'));
    const outcome = await this.#call(
      tool,
      args,
      needsGraph ? (this.session.graphTimeoutMs ?? defaultGraphTimeoutMs) : null,
    );
    return isToolRefusal(outcome) ? Refusal.revive(outcome.error) : { tool, args, result: outcome as Result };
  }

  /** Fetches an optional result, or returns `null` if the tool refuses. */
  async tryFetch<Result>(tool: string, args: object): Promise<FetchedResult<Result> | null> {
    const fetched = await this.fetchOrRefusal<Result>(tool, args);
    return fetched instanceof Refusal ? null : fetched;
  }

  /** Fetches a required result. It has no time limit, and throws if the tool refuses. */
  async fetch<Result>(tool: string, args: object): Promise<FetchedResult<Result>> {
    return { tool, args, result: resultOf(await this.#call(tool, args, null)) };
  }

  #cost(call: ToolCall, result: object): number {
    return estimateTokens(`${lineOf(call, result)}\n`);
  }

  /** Keeps as much of a result as fits in its share of the budget. */
  keep<Result extends object>(
    fetched: FetchedResult<Result> | null,
    { share = 1, shorten = shortenLists }: KeepOptions<Result> = {},
  ): void {
    if (!fetched) return;
    const roomAfter = (result: object) => this.#tokensLeft * share - this.#cost(fetched, result);
    const result = roomAfter(fetched.result) >= 0 ? fetched.result : shorten(fetched.result, roomAfter);
    if (!result || roomAfter(result) < 0) return;
    this.#tokensLeft -= this.#cost(fetched, result);
    this.#covered.record(result);
    this.#kept.push({ ...fetched, result: result as ToolOutcome });
  }

  /**
   * Keeps a file's lines, unless they are already kept. If they do not fit, fewer lines are fetched, because
   * a citation cannot be shortened.
   */
  async keepLines(fetched: FetchedResult<ReadFileResult> | null, share = 1): Promise<void> {
    const cited = parseCitation(fetched?.result.citation ?? '');
    if (!fetched || !cited || this.#covered.find(cited)?.covers(cited)) return;
    const fraction = (this.#tokensLeft * share) / this.#cost(fetched, fetched.result);
    if (fraction >= 1) return this.keep(fetched);
    const { startLine, endLine } = cited;
    const fewer = Math.floor((endLine - startLine + 1) * fraction * 0.8);
    if (fewer < 1) return;
    await this.keepLines(
      await this.fetchLines(fetched.args, { startLine, endLine: startLine + fewer - 1 }),
      share,
    );
  }

  fetchLines(file: { path?: string; rev?: string }, { startLine, endLine }: LineRange) {
    return this.tryFetch<ReadFileResult>('read_file', { path: file.path, rev: file.rev, startLine, endLine });
  }

  /**
   * Fetches other lines of a cited file, or returns `null` if its bytes differ. A staged file's bytes may not
   * be on disk at all.
   */
  async fetchCitedLines(citation: string | null | undefined, range: LineRange) {
    const cited = parseCitation(citation ?? '');
    const fetched = cited && (await this.fetchLines(cited, range));
    return fetched?.result.sha256 === cited?.sha256 ? fetched : null;
  }

  /**
   * Records the kept results in the answer's trace and ledger, and returns them as text. Results already in
   * `alreadySent` are skipped.
   */
  flush(alreadySent = new Set<string>()): string | undefined {
    const lines = this.#kept.splice(0).flatMap(({ result, ...call }) => {
      const line = lineOf(call, result);
      if (alreadySent.has(line)) return [];
      alreadySent.add(line);
      this.writer.record(call.tool, call.args, result);
      return line;
    });
    return lines.length > 0 ? [contextPreamble, ...lines].join('\n') : undefined;
  }
}
