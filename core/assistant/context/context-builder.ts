import { type LineRange, parseCitation } from '../../schemas/citation';
import { inEnglish, msg } from '../../schemas/message';
import type { ReadFileResult } from '../../schemas/reading';
import { Refusal } from '../../schemas/refusal';
import { isToolRefusal, resultOf, type ToolOutcome } from '../../schemas/tool';
import type { AnswerWriter } from '../answer';
import { shortenCitation } from '../citing/short-citations';
import type { Host } from '../host';
import { Ledger } from '../ledger';
import { contextPreamble } from '../prompt';
import { estimateTokens, type Shorten, shortenLists } from './budget';

export interface Asking {
  host: Host;
  writer: AnswerWriter;
  signal: AbortSignal;
  /** How long a call may wait for the code graph, which may be indexing for the first time. */
  graphPatienceMs?: number;
}

interface Call {
  tool: string;
  args: object;
}

export interface Reading<Result> extends Call {
  result: Result;
}

interface Keeping<Result> {
  /** The part of the remaining budget that it may take. */
  share?: number;
  shorten?: Shorten<Result>;
}

const usualPatienceMs = 5000;
const graphTools = new Set([
  'find_symbol',
  'get_callers',
  'get_callees',
  'get_call_path',
  'get_impact',
  'review_changes',
]);

function lineOf({ tool, args }: Call, result: object): string {
  return `${tool} ${JSON.stringify(args)} returned ${JSON.stringify(inEnglish(result), shortenCitation)}`;
}

/** What the app reads before a question goes out. Only what is kept, within a budget, is ever handed over. */
export class Briefing {
  readonly #kept: Reading<ToolOutcome>[] = [];
  readonly #covered = new Ledger();
  #tokensLeft: number;
  #isGraphLate = false;

  constructor(
    private readonly asking: Asking,
    tokens = Number.POSITIVE_INFINITY,
  ) {
    this.#tokensLeft = tokens - estimateTokens(contextPreamble);
  }

  get writer(): AnswerWriter {
    return this.asking.writer;
  }

  async #call(tool: string, args: object, patienceMs: number | null): Promise<ToolOutcome> {
    const { host, signal } = this.asking;
    const limited = AbortSignal.any([
      signal,
      ...(patienceMs === null ? [] : [AbortSignal.timeout(patienceMs)]),
    ]);
    // A call that is still queued does not notice its signal.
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

  /** Reads something that can be done without. */
  async look<Result>(tool: string, args: object): Promise<Reading<Result> | Refusal> {
    const needsGraph = graphTools.has(tool);
    if (needsGraph && this.#isGraphLate) return Refusal.from(new DOMException('', 'AbortError'));
    const outcome = await this.#call(
      tool,
      args,
      needsGraph ? (this.asking.graphPatienceMs ?? usualPatienceMs) : null,
    );
    return isToolRefusal(outcome) ? Refusal.revive(outcome.error) : { tool, args, result: outcome as Result };
  }

  /** Like `look`, where the reason for a refusal does not matter. */
  async glance<Result>(tool: string, args: object): Promise<Reading<Result> | null> {
    const reading = await this.look<Result>(tool, args);
    return reading instanceof Refusal ? null : reading;
  }

  /** Reads what a job cannot do without: waits as long as it takes, and throws a refusal. */
  async need<Result>(tool: string, args: object): Promise<Reading<Result>> {
    return { tool, args, result: resultOf(await this.#call(tool, args, null)) };
  }

  #cost(call: Call, result: object): number {
    return estimateTokens(`${lineOf(call, result)}\n`);
  }

  /** Keeps as much of a reading as fits. */
  keep<Result extends object>(
    reading: Reading<Result> | null,
    { share = 1, shorten = shortenLists }: Keeping<Result> = {},
  ): void {
    if (!reading) return;
    const roomAfter = (result: object) => this.#tokensLeft * share - this.#cost(reading, result);
    const result = roomAfter(reading.result) >= 0 ? reading.result : shorten(reading.result, roomAfter);
    if (!result || roomAfter(result) < 0) return;
    this.#tokensLeft -= this.#cost(reading, result);
    this.#covered.record(result);
    this.#kept.push({ ...reading, result: result as ToolOutcome });
  }

  /** Keeps a file's lines, unless they are kept already. Too many are read again, since a citation cannot be cut. */
  async keepLines(reading: Reading<ReadFileResult> | null, share = 1): Promise<void> {
    const cited = parseCitation(reading?.result.citation ?? '');
    if (!reading || !cited || this.#covered.find(cited)?.covers(cited)) return;
    const fraction = (this.#tokensLeft * share) / this.#cost(reading, reading.result);
    if (fraction >= 1) return this.keep(reading);
    const { startLine, endLine } = cited;
    const fewer = Math.floor((endLine - startLine + 1) * fraction * 0.8);
    if (fewer < 1) return;
    await this.keepLines(
      await this.lines(reading.args, { startLine, endLine: startLine + fewer - 1 }),
      share,
    );
  }

  lines(file: { path?: string; rev?: string }, { startLine, endLine }: LineRange) {
    return this.glance<ReadFileResult>('read_file', { path: file.path, rev: file.rev, startLine, endLine });
  }

  /** Reads other lines of the very bytes that were cited. Those of a staged file may be nowhere on disk. */
  async linesOf(citation: string | null | undefined, range: LineRange) {
    const cited = parseCitation(citation ?? '');
    const reading = cited && (await this.lines(cited, range));
    return reading?.result.sha256 === cited?.sha256 ? reading : null;
  }

  /** Enters what was kept in the answer's trace and ledger, and gives it as text. `told` is not told again. */
  handOver(told = new Set<string>()): string | undefined {
    const lines = this.#kept.splice(0).flatMap(({ result, ...call }) => {
      const line = lineOf(call, result);
      if (told.has(line)) return [];
      told.add(line);
      this.writer.record(call.tool, call.args, result);
      return line;
    });
    return lines.length > 0 ? [contextPreamble, ...lines].join('\n') : undefined;
  }
}
