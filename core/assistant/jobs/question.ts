import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { hasCode, Refusal } from '../../schemas/refusal';
import { cutAt } from '../../schemas/text';
import type { Briefing } from '../context/context-builder';
import { type Asked, gatherForQuestion } from '../context/gather';
import { findMentioned, type Mentioned } from '../context/mentions';
import { namesIn, termsIn } from '../context/words';
import { describeCommit } from '../explain/from-git';
import { code } from '../explain/markdown';
import type { Subject } from '../subject';
import { type Answering, type Paragraph, type Steps, section } from './job';
import { matchingLines, matchingSymbols } from './matches';

const longestQuote = 140;

function quote(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return code(line.length > longestQuote ? `${cutAt(line, longestQuote)}…` : line);
}

function nothingToSeek(): Refusal {
  return new Refusal(
    'model_unavailable',
    msg`With no model, a question is only searched for, and this one names nothing to search for.`,
    msg`Name something in the code, or connect a model: in Settings, or with GITMANAGER_BASE_URL and GITMANAGER_MODEL.`,
  );
}

function describeMentioned({ kind, reading }: Mentioned, answering: Answering): Paragraph[] {
  if (kind === 'commit') return describeCommit(reading.result, answering);
  return kind === 'file' ? [reading.result.citation] : [];
}

/** The first file or folder that is mentioned is the one searched. */
function placeIn(mentioned: readonly Mentioned[]): { path?: string; within: object } {
  for (const one of mentioned) {
    if (one.kind === 'folder') return { path: one.path, within: { directory: one.path } };
    if (one.kind === 'file')
      return { path: one.reading.result.path, within: { directory: one.reading.result.path } };
  }
  return { within: {} };
}

/** "What is this?" is about the names in the selected lines. */
async function namesInSelection(briefing: Briefing, subject: Subject): Promise<string[][]> {
  const rev = subject.kind === 'file' ? subject.rev : subject.kind === 'compare' ? subject.to : undefined;
  const selected = subject.lines && (await briefing.lines({ path: subject.path, rev }, subject.lines));
  const called = selected?.result.text.match(/[A-Za-z_$][\w$]*(?=\()|\b\w+?[a-z][A-Z_]\w+/g) ?? [];
  return [...new Set(called.flatMap(namesIn))].map((name) => [name.toLowerCase()]);
}

async function describeMatches(briefing: Briefing, { text, subject, folder }: Asked, answering: Answering) {
  const { translate } = answering;
  const mentioned = await findMentioned(briefing, text, folder);
  for (const { reading } of mentioned) briefing.keep<object>(reading);
  const named = mentioned.flatMap((one) =>
    one.kind === 'symbol' ? one.reading.result.symbols.slice(0, 1) : [],
  );
  const terms = [...named.map(({ name }) => [name.toLowerCase()]), ...termsIn(text)];
  if (terms.length === 0 && subject) terms.push(...(await namesInSelection(briefing, subject)));
  if (terms.length + mentioned.length === 0) throw nothingToSeek();
  const { path, within } = placeIn(mentioned);
  const lines = await matchingLines(briefing, terms, within);
  const symbols = await matchingSymbols(briefing, terms, path);
  const others = lines.filter(
    (match) => !symbols.some((one) => one.path === match.path && one.line === match.line),
  );
  const sought = terms.flat().map(code).join(', ');
  return [
    ...mentioned.flatMap((one) => describeMentioned(one, answering)),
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

export function question(asked: Asked): Steps {
  return {
    task: '',
    // What is in view may be gone by now, and the question still stands.
    gather: (briefing) =>
      gatherForQuestion(briefing, asked).catch((error) => {
        if (!(error instanceof Refusal) || hasCode(error, 'cancelled')) throw error;
      }),
    describe: (briefing, answering) => describeMatches(briefing, asked, answering),
  };
}
