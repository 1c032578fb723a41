import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { hasCode, Refusal } from '../../schemas/refusal';
import { cutAt } from '../../schemas/text';
import type { ContextBuilder } from '../context/context-builder';
import { gatherForQuestion, type UserQuestion } from '../context/gather';
import { type ResolvedMention, resolveMentions } from '../context/mentions';
import { namesIn, termsIn } from '../context/words';
import { describeCommit } from '../explain/from-git';
import { inlineCode } from '../explain/markdown';
import type { Subject } from '../subject';
import { toolsForQuestion } from '../tool-choice';
import { type JobSteps, type LocalAnswerSession, type Paragraph, section } from './job';
import { matchingLines, matchingSymbols } from './matches';

const longestQuote = 140;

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

/** Limits the search to the first file or folder that is mentioned. */
function searchScopeOf(mentioned: readonly ResolvedMention[]): { path?: string; within: object } {
  for (const one of mentioned) {
    if (one.kind === 'folder') return { path: one.path, within: { directory: one.path } };
    if (one.kind === 'file')
      return { path: one.fetched.result.path, within: { directory: one.fetched.result.path } };
  }
  return { within: {} };
}

/** Returns the names in the selected lines as search terms, for a question such as "What is this?". */
async function namesInSelection(builder: ContextBuilder, subject: Subject): Promise<string[][]> {
  const rev = subject.kind === 'file' ? subject.rev : subject.kind === 'compare' ? subject.to : undefined;
  const selected = subject.lines && (await builder.fetchLines({ path: subject.path, rev }, subject.lines));
  const called = selected?.result.text.match(/[A-Za-z_$][\w$]*(?=\()|\b\w+?[a-z][A-Z_]\w+/g) ?? [];
  return [...new Set(called.flatMap(namesIn))].map((name) => [name.toLowerCase()]);
}

async function describeMatches(
  builder: ContextBuilder,
  { text, subject, folder }: UserQuestion,
  session: LocalAnswerSession,
) {
  const { translate } = session;
  const mentioned = await resolveMentions(builder, text, folder);
  for (const { fetched } of mentioned) builder.keep<object>(fetched);
  const named = mentioned.flatMap((one) =>
    one.kind === 'symbol' ? one.fetched.result.symbols.slice(0, 1) : [],
  );
  const terms = [...named.map(({ name }) => [name.toLowerCase()]), ...termsIn(text)];
  if (terms.length === 0 && subject) terms.push(...(await namesInSelection(builder, subject)));
  if (terms.length + mentioned.length === 0) throw nothingToSearchFor();
  const { path, within } = searchScopeOf(mentioned);
  const lines = await matchingLines(builder, terms, within);
  const symbols = await matchingSymbols(builder, terms, path);
  const others = lines.filter(
    (match) => !symbols.some((one) => one.path === match.path && one.line === match.line),
  );
  const sought = terms.flat().map(inlineCode).join(', ');
  return [
    ...mentioned.flatMap((one) => describeMentioned(one, session)),
    section(
      translate(msg`Symbols that match`),
      symbols.map((one) => `${quote(one.signature || fullName(one))} ${one.citation}`),
    ),
    section(
      translate(msg`Lines that match`),
      others.map(({ snippet, citation }) => `${quote(snippet)} ${citation}`),
    ),
    sought &&
      translate(
        lines.length + symbols.length > 0 ? msg`Searched for ${sought}.` : msg`Nothing matches ${sought}.`,
      ),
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
