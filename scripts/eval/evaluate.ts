import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type CheckedCitation, citedRange } from '../../core/assistant/citations';
import { english } from '../../core/schemas/message';
import type { TokenUsage } from '../../core/schemas/model';
import type { RefusalData } from '../../core/schemas/refusal';
import type { Evidence, Question, Suite } from './questions';

const run = promisify(execFile);
const launcher = fileURLToPath(new URL('../gitmanager.mjs', import.meta.url));

/** A citation of this many lines or more does not count, since it points at nothing in particular. */
const widestCitation = 60;

/** What `gitmanager ask --json` prints. */
interface Asked {
  answer?: string;
  citations?: CheckedCitation[];
  requests?: unknown[];
  tokens?: TokenUsage | null;
  withoutModel?: boolean;
  error?: RefusalData;
}

export interface Result {
  question: string;
  answer: string;
  failure: string | null;
  citations: number;
  verified: number;
  expected: number;
  found: number;
  /** Requests to the model. */
  steps: number;
  tokens: TokenUsage | null;
}

function isFound(
  [path, ...ranges]: Evidence,
  citations: readonly CheckedCitation[],
  commit: string,
): boolean {
  return citations.some(({ uri, verified }) => {
    const place = citedRange(uri);
    if (!verified || place?.path !== path || (place.rev ?? commit) !== commit) return false;
    const { startLine, endLine } = place;
    return (
      endLine - startLine < widestCitation &&
      ranges.some(([first, last]) => startLine <= last && endLine >= first)
    );
  });
}

async function ask(folder: string, { text, expected }: Question, commit: string): Promise<Result> {
  const { stdout, stderr } = await run('node', [launcher, 'ask', '--json', '--repo', folder, '--', text], {
    maxBuffer: Infinity,
  }).catch((failed: { stdout: string; stderr: string }) => failed);
  if (!stdout) throw new Error(stderr);
  const {
    answer = '',
    citations = [],
    requests = [],
    tokens = null,
    withoutModel,
    error,
  }: Asked = JSON.parse(stdout);
  if (withoutModel)
    throw new Error('No model answered. Name one with GITMANAGER_BASE_URL and GITMANAGER_MODEL.');
  if (error && requests.length === 0) throw new Error(`${english(error.message)} ${english(error.hint)}`);
  return {
    question: text,
    answer,
    failure: error ? english(error.message) : null,
    citations: citations.length,
    verified: citations.filter(({ verified }) => verified).length,
    expected: expected.length,
    found: expected.filter((evidence) => isFound(evidence, citations, commit)).length,
    steps: requests.length,
    tokens,
  };
}

/** Asks each question in a new conversation, in a clone of its own, so that `source` is left as it is. */
export async function* evaluate({ url, commit, questions }: Suite, source = url): AsyncGenerator<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'gitmanager-eval-'));
  try {
    await run('git', ['clone', '--quiet', '--no-checkout', '--', source, folder]);
    await run('git', ['-C', folder, 'checkout', '--quiet', '--detach', commit]).catch(() => {
      throw new Error(`${source} does not have commit ${commit}. Give a whole clone of ${url}.`);
    });
    // The first question would otherwise be asked while the graph is still being built.
    await run('node', [launcher, 'index', '--repo', folder]);
    for (const question of questions) yield await ask(folder, question, commit);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function summarise(results: readonly Result[]): string {
  const sum = (of: (result: Result) => number) => results.reduce((total, result) => total + of(result), 0);
  const share = (part: number, whole: number) =>
    `${part} of ${whole}${whole > 0 ? ` (${Math.round((100 * part) / whole)}%)` : ''}`;
  const counted = results.filter(({ tokens }) => tokens).length;
  const tokens = `${sum(({ tokens }) => tokens?.input ?? 0)} in, ${sum(({ tokens }) => tokens?.output ?? 0)} out`;
  return [
    `Answered: ${share(results.filter(({ failure }) => !failure).length, results.length)}`,
    `Citations verified: ${share(
      sum(({ verified }) => verified),
      sum(({ citations }) => citations),
    )}`,
    `Expected lines found: ${share(
      sum(({ found }) => found),
      sum(({ expected }) => expected),
    )}`,
    `Steps: ${sum(({ steps }) => steps)}`,
    `Tokens: ${tokens}${counted < results.length ? ` (the endpoint counted them for ${counted} of the questions)` : ''}`,
  ].join('\n');
}
