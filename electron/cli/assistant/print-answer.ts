import type { Command } from 'commander';
import { type Answer, AnswerWriter } from '../../../core/assistant/answer';
import { withoutOpenLink, withPlainCitations } from '../../../core/assistant/citations';
import type { Host } from '../../../core/assistant/host';
import { Ledger } from '../../../core/assistant/ledger';
import { sentAsJson, totalTokens } from '../../../core/assistant/sent';
import { Refusal } from '../../../core/schemas/refusal';
import { invocation, printable } from '../invocation';

const withoutModelLabel = 'Written without a model, from Git alone. It says what changed, not why.';

function progress(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

function labelled({ text, withoutModel }: Answer): string {
  return withoutModel && text ? `${withoutModelLabel}\n\n${text}` : text;
}

/** Prints what is new in a growing answer. A terminal gets `(path:lines)`; a pipe gets the whole links. */
function streamTo(wantsText: boolean) {
  const shown = { text: '', calls: 0, delay: '' };
  return (answer: Answer, isWhole: boolean) => {
    const markdown = isWhole ? labelled(answer) : withoutOpenLink(labelled(answer));
    const text = process.stdout.isTTY ? withPlainCitations(markdown, answer.citations) : markdown;
    if (wantsText && text.length > shown.text.length) {
      process.stdout.write(printable(text.slice(shown.text.length)));
      shown.text = text;
    }
    const calls = answer.withoutModel ? [] : answer.trace.slice(shown.calls);
    if (calls.length > 0 && shown.text && process.stdout.isTTY) progress('');
    for (const call of calls) progress(`· ${call.tool} ${JSON.stringify(call.arguments)}`);
    if (answer.delay && answer.delay !== shown.delay) progress(answer.delay);
    if (isWhole && shown.text) process.stdout.write('\n');
    Object.assign(shown, { calls: answer.trace.length, delay: answer.delay });
  };
}

function printSummary({ citations, notices, plans, requests }: Answer): void {
  const tokens = totalTokens(requests);
  const unverified = citations.filter(({ verified }) => !verified);
  const verified = citations.length - unverified.length;
  const lines = [
    ...notices,
    citations.length > 0 ? `Citations verified: ${verified} of ${citations.length}.` : 'No citations.',
    ...unverified.map(({ uri }) => `Not read: ${uri}`),
    ...(tokens ? [`Tokens: ${tokens.input} in, ${tokens.output} out.`] : []),
    ...plans.map((id) => `A plan is waiting. See it with "gitmanager plan show ${id}".`),
  ];
  progress(`\n${lines.join('\n')}`);
}

function asJson(answer: Answer) {
  const { citations, trace, plans, notices, withoutModel } = answer;
  return {
    answer: labelled(answer),
    citations,
    trace,
    plans,
    notices,
    withoutModel,
    ...sentAsJson(answer.requests),
  };
}

/** Streams an answer as it is written, or prints it whole with `--json`. One that breaks off is kept. */
export async function printAnswer(
  host: Host,
  command: Command,
  write: (writer: AnswerWriter, signal: AbortSignal) => Promise<void>,
) {
  const { json, print, fail, interrupted } = invocation(command);
  const stream = streamTo(!json);
  const writer = new AnswerWriter(host, new Ledger(), () => stream(writer.snapshot(), false));
  const failure = await write(writer, interrupted()).catch(Refusal.from);
  const answer = writer.snapshot();
  stream(answer, true);
  if (!json && !writer.isEmpty) printSummary(answer);
  if (failure) fail(failure, asJson(answer));
  else if (json) print(asJson(answer), () => '');
}
