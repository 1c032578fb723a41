import { type FindCodeResult, type FoundCode, longestQuestion } from '../../schemas/find-code';
import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { parentFolder } from '../../schemas/paths';
import { hasCode, Refusal } from '../../schemas/refusal';
import { cutAt } from '../../schemas/text';
import type { ContextBuilder } from '../context/context-builder';
import { gatherForQuestion, type UserQuestion } from '../context/gather';
import { withoutMentions } from '../context/mention-syntax';
import { type ResolvedMention, resolveMentions } from '../context/mentions';
import { describeCommit } from '../explain/from-git';
import { codeBlock, escapeMarkdown, inlineCode } from '../explain/markdown';
import type { Subject } from '../subject';
import { toolsForQuestion } from '../tool-choice';
import { type JobSteps, type LocalAnswerSession, type Paragraph, section } from './job';

const longestQuote = 140;
const shownWithCode = 3;

function quote(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return inlineCode(line.length > longestQuote ? `${cutAt(line, longestQuote)}…` : line);
}

function nothingToSearchFor(): Refusal {
  return new Refusal(
    'model_unavailable',
    msg`With no model, a question is only searched for, and this one names nothing to search for.`,
    msg`Name something in the code, or connect a model: in Settings, or with GITMANAGER_BASE_URL and GITMANAGER_MODEL.`,
  );
}

function describeMentioned({ kind, fetched }: ResolvedMention, session: LocalAnswerSession): Paragraph[] {
  if (kind === 'commit') return describeCommit(fetched.result, session);
  return kind === 'file' ? [fetched.result.citation] : [];
}

/** Returns the first file or folder that is mentioned, to which the search is limited. */
function searchScopeOf(mentioned: readonly ResolvedMention[]): string | undefined {
  return mentioned.flatMap((one) =>
    one.kind === 'folder' ? one.path : one.kind === 'file' ? one.fetched.result.path : [],
  )[0];
}

/** Returns the names in the selected lines, for a question such as "What is this?". */
async function namesInSelection(builder: ContextBuilder, subject: Subject): Promise<string[]> {
  const rev = subject.kind === 'file' ? subject.rev : subject.kind === 'compare' ? subject.to : undefined;
  const selected = subject.lines && (await builder.fetchLines({ path: subject.path, rev }, subject.lines));
  return [...new Set(selected?.result.text.match(/[A-Za-z_$][\w$]*(?=\()|\b\w+?[a-z][A-Z_]\w+/g))];
}

/** Searches for a text and some names, or returns `undefined` if they name nothing to search for. */
async function search(builder: ContextBuilder, text: string, names: readonly string[], directory?: string) {
  const question = cutAt([...names.map(inlineCode), text].join(' ').trim(), longestQuestion);
  return builder.fetch<FindCodeResult>('find_code', { question, directory }).catch((error) => {
    if (hasCode(error, 'invalid_argument')) return undefined;
    throw error;
  });
}

function describeFound({ results, note }: FindCodeResult, { translate }: LocalAnswerSession): Paragraph[] {
  const title = ({ path, symbol, citation }: FoundCode) =>
    `${citation} ${[symbol, parentFolder(path) && `${parentFolder(path)}/`].flatMap((one) => (one ? inlineCode(one) : [])).join(' · ')}`.trimEnd();
  const bestLine = ({ snippet, line, startLine }: FoundCode) => snippet.split('\n')[line - startLine] ?? '';
  return [
    results.length > 0
      ? `#### ${translate(msg`Best matches`)}`
      : translate(msg`Nothing matches this question.`),
    ...results.slice(0, shownWithCode).flatMap((one) => [title(one), codeBlock(one.snippet, one.path)]),
    section(
      translate(msg`Other matches`),
      results.slice(shownWithCode).map((one) => `${quote(bestLine(one))} ${one.citation}`),
    ),
    note && escapeMarkdown(translate(note)),
  ];
}

async function describeMatches(
  builder: ContextBuilder,
  { text, subject, folder }: UserQuestion,
  session: LocalAnswerSession,
) {
  const mentioned = await resolveMentions(builder, text, folder);
  for (const { fetched } of mentioned) builder.keep<object>(fetched);
  const named = mentioned.flatMap((one) =>
    one.kind === 'symbol' ? one.fetched.result.symbols.slice(0, 1).map(fullName) : [],
  );
  const scope = searchScopeOf(mentioned);
  const found =
    (await search(builder, withoutMentions(text), named, scope)) ??
    (subject && (await search(builder, '', await namesInSelection(builder, subject), scope)));
  if (!found && mentioned.length === 0) throw nothingToSearchFor();
  builder.keep(found ?? null);
  return [
    ...mentioned.flatMap((one) => describeMentioned(one, session)),
    ...(found ? describeFound(found.result, session) : []),
  ];
}

export function question(asked: UserQuestion): JobSteps {
  return {
    task: '',
    tools: toolsForQuestion(asked.text),
    // What was on screen may no longer exist, and the question can still be asked without it.
    gather: (builder) =>
      gatherForQuestion(builder, asked).catch((error) => {
        if (!(error instanceof Refusal) || hasCode(error, 'cancelled')) throw error;
      }),
    describe: (builder, session) => describeMatches(builder, asked, session),
  };
}
