import type { Command } from 'commander';
import { AnswerWriter, type AssistantAnswer } from '../../../core/assistant/answer';
import {
  type CheckedCitation,
  type CitationCaveat,
  countCitations,
  rangeText,
} from '../../../core/assistant/citations';
import { exportAnswer } from '../../../core/assistant/citing/export';
import type { CitationProblem } from '../../../core/assistant/citing/resolve';
import type { AssistantHost } from '../../../core/assistant/host';
import { Ledger } from '../../../core/assistant/ledger';
import { sentAsJson, totalTokens } from '../../../core/assistant/usage';
import { findPermalinks } from '../../../core/reader/citations/permalinks';
import { english } from '../../../core/schemas/message';
import { Refusal } from '../../../core/schemas/refusal';
import { invocation } from '../invocation';
import { printable, printNote } from '../terminal';
import { createTextStream, type StreamState } from './stream-text';

const stallMs = 500;

const problems: Record<CitationProblem, string> = {
  unread: 'Not read',
  ambiguous: 'May mean several files or versions',
  misquoted: 'The quoted code is not in',
  unsupported: 'Not found in',
  malformed: 'Malformed',
};

const caveats: Record<CitationCaveat, string> = {
  named: 'Only named by a tool, not read',
  old: 'Old code, from before the change',
  notOnDisk: 'From a commit, and not in your files',
  wide: 'A wide range',
};

function doubtsAbout({ uri, problem, notFound, caveats: own = [] }: CheckedCitation): string[] {
  const range = rangeText(uri) || uri;
  const terms = notFound ? `: ${notFound.map((term) => JSON.stringify(term)).join(', ')}` : '';
  if (problem === 'unsupported') return [`${problems[problem]} ${range}${terms}`];
  return (problem ? [problems[problem]] : own.map((caveat) => caveats[caveat])).map(
    (why) => `${why}: ${range}`,
  );
}

function citationCount({ citations, withoutModel }: AssistantAnswer): string {
  if (withoutModel) return `Citations: ${citations.length}.`;
  const read = `Citations whose lines the model read: ${countCitations(citations).read} of ${citations.length}.`;
  return `${citations.length > 0 ? read : 'No citations.'} The answer itself is not verified.`;
}

function labelled(text: string, label: string | undefined): string {
  return label && text ? `${label}\n\n${text}` : text;
}

/** Prints what is new in a growing answer, and how it is coming along. */
function createAnswerPrinter(wantsText: boolean, label: string | undefined) {
  const newText = createTextStream(process.stdout.isTTY);
  const shown = { text: false, calls: 0, delay: '' };
  let stall: NodeJS.Timeout | undefined;
  return function stream(writer: AnswerWriter, state: StreamState): void {
    clearTimeout(stall);
    if (state === 'flowing') stall = setTimeout(stream, stallMs, writer, 'stalled').unref();
    const answer = writer.snapshot();
    const text = wantsText ? newText(writer.cited(), state) : '';
    if (text) process.stdout.write(printable(shown.text ? text : labelled(text, label)));
    shown.text ||= text !== '';
    const calls = answer.withoutModel ? [] : answer.trace.slice(shown.calls);
    const delay = answer.delay !== shown.delay && answer.delay;
    if ((calls.length > 0 || delay) && shown.text && process.stdout.isTTY) printNote('');
    for (const call of calls) printNote(`· ${call.tool} ${JSON.stringify(call.arguments)}`);
    if (delay) printNote(english(delay));
    if (state === 'ended' && shown.text) process.stdout.write('\n');
    Object.assign(shown, { calls: answer.trace.length, delay: answer.delay });
  };
}

/** An edit may have been applied, or have failed, before the answer ended. */
async function stillWaiting(host: AssistantHost, plans: readonly string[]): Promise<string[]> {
  const { signal } = new AbortController();
  const found = await Promise.all(plans.map((id) => host.callTool('get_plan', { id }, signal)));
  return plans.filter(
    (_, index) => found[index] && 'state' in found[index] && found[index].state === 'pending',
  );
}

function printSummary(answer: AssistantAnswer): void {
  const { citations, commits, notices, plans, requests } = answer;
  const tokens = totalTokens(requests);
  const lines = [
    ...notices.map(english),
    citationCount(answer),
    ...citations.flatMap(doubtsAbout),
    ...commits.flatMap(({ written, id }) => (id ? [] : `No such commit: ${written}`)),
    ...(tokens ? [`Tokens: ${tokens.input} in, ${tokens.output} out.`] : []),
    ...plans.map((id) => `A plan is waiting. See it with "gitmanager plan show ${id}".`),
  ];
  printNote(`\n${lines.join('\n')}`);
}

function asJson(answer: AssistantAnswer) {
  const { citations, commits, trace, plans, notices, withoutModel } = answer;
  return {
    answer: answer.text,
    citations,
    commits,
    trace,
    plans,
    notices,
    withoutModel,
    ...sentAsJson(answer.requests),
  };
}

async function asMarkdown(answer: AssistantAnswer, command: Command): Promise<string> {
  const repository = await invocation(command).repository();
  const permalinks = await findPermalinks(
    repository,
    answer.citations.map(({ uri }) => uri),
  );
  const words = command.name() === 'ask' ? command.args : ['gitmanager', command.name(), ...command.args];
  return exportAnswer({ question: words.join(' '), answer, permalinks, translate: english });
}

/** Streams an answer as it is written, or prints it whole with `--json` or `--markdown`. One that breaks off is kept. */
export async function printAnswer(
  host: AssistantHost,
  command: Command,
  write: (writer: AnswerWriter, signal: AbortSignal) => Promise<void>,
  { label, ledger = new Ledger() }: { label?: string; ledger?: Ledger } = {},
) {
  const { json, print, fail, cancelOnSignal } = invocation(command);
  const { markdown } = command.opts<{ markdown?: boolean }>();
  const stream = createAnswerPrinter(!json && !markdown, label);
  const writer = new AnswerWriter(host, ledger, () => stream(writer, 'flowing'));
  const failure = await write(writer, cancelOnSignal()).catch(Refusal.from);
  if (!writer.isRevising) writer.finish();
  const answer = { ...writer.snapshot(), text: labelled(writer.snapshot().text, label) };
  stream(writer, 'ended');
  const exported = markdown && answer.text ? { markdown: await asMarkdown(answer, command) } : null;
  if (exported && !json) process.stdout.write(printable(exported.markdown));
  if (!json && !writer.isEmpty) printSummary({ ...answer, plans: await stillWaiting(host, answer.plans) });
  if (failure) fail(failure, { ...asJson(answer), ...exported });
  else if (json) print({ ...asJson(answer), ...exported }, () => '');
  return { failure, plans: answer.plans };
}
