import { fullName } from '../../schemas/graph';
import type { ReadFileResult } from '../../schemas/reading';
import { type Subject, widened } from '../subject';
import { asksForGitOperation } from '../tool-choice';
import { keepChanges, keepSelectedChanges } from './changes';
import type { ContextBuilder, FetchedResult } from './context-builder';
import { keepFoundCode } from './found-code';
import { withoutMentions } from './mention-syntax';
import { type ResolvedMention, resolveMentions } from './mentions';
import { type FindSymbolResult, keepSymbols, symbolsNamed } from './symbols';

/**
 * A question as the user asked it. `folder` is their terminal's working folder, relative to the repository
 * root.
 */
export interface UserQuestion {
  text: string;
  subject?: Subject | undefined;
  folder?: string;
}

const limits = { namesTried: 8, namesKept: 3 };
const linesAroundSelection = 20;
/** Matches a question that is plainly about what is selected. Another may be about anything. */
const aboutSelection = /\b(?:this|these|here|selected|selection)\b|[这此]|选中/i;

async function keepMentioned(
  builder: ContextBuilder,
  mentioned: ResolvedMention,
  share: number,
): Promise<void> {
  const { kind, fetched } = mentioned;
  if (kind === 'file') builder.keepLines(fetched, share);
  else if (kind === 'symbol') await keepSymbols(builder, fetched, share);
  else if (kind === 'commit') await keepChanges(builder, { kind, id: fetched.result.id }, share);
  else builder.keep(fetched, { share });
}

/** Returns the names that a question writes as code: in backticks, called, qualified, or of several parts. */
function codeNamesIn(question: string): string[] {
  const text = withoutMentions(question);
  const names = [...text.matchAll(/[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*/g)].filter(
    ({ 0: name, index }) =>
      /[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[_.:$]/.test(name) || /[`(]/.test(text.charAt(index + name.length)),
  );
  return [...new Set(names.map(([name]) => name))];
}

async function findNamed(
  builder: ContextBuilder,
  question: string,
): Promise<FetchedResult<FindSymbolResult>[]> {
  const named: FetchedResult<FindSymbolResult>[] = [];
  for (const name of codeNamesIn(question).slice(0, limits.namesTried)) {
    const fetched = await symbolsNamed(builder, name);
    if (fetched && named.push(fetched) === limits.namesKept) break;
  }
  return named;
}

/**
 * Keeps a call path between the first two symbols in a question, which is often about how one leads to the
 * other.
 */
async function keepPathBetween(
  builder: ContextBuilder,
  named: readonly FetchedResult<FindSymbolResult>[],
): Promise<void> {
  const [first, second] = named.map(({ result }) => result.symbols[0]);
  if (!first || !second) return;
  for (const [from, to] of [
    [first, second],
    [second, first],
  ] as const) {
    const args = { from: fullName(from), fromPath: from.path, to: fullName(to), toPath: to.path };
    const fetched = await builder.tryFetch<{ paths: object[][] }>('get_call_path', args);
    const [path] = fetched?.result.paths ?? [];
    if (fetched && path)
      return builder.keep({ ...fetched, result: { paths: [path] } }, { shorten: () => null });
  }
}

export async function keepSelectedLines(
  builder: ContextBuilder,
  subject: Subject,
  share: number,
): Promise<void> {
  if (subject.kind !== 'file') {
    if (subject.lines || subject.oldLines) await keepSelectedChanges(builder, subject, share);
  } else if (subject.lines) {
    builder.keepLines(await builder.fetchLines(subject, subject.lines), share);
    builder.keepLines(
      await builder.fetchLines(subject, widened(subject.lines, linesAroundSelection)),
      share / 2,
    );
  }
}

async function keepWhole(builder: ContextBuilder, subject: Subject): Promise<void> {
  const { kind, path, lines } = subject;
  if (kind !== 'file') await keepChanges(builder, subject, lines || subject.oldLines ? 0.4 : 1);
  else if (!lines)
    builder.keepLines(await builder.tryFetch<ReadFileResult>('read_file', { path, rev: subject.rev }));
}

/**
 * Gathers a question's context in order of importance: selected lines, mentions, named symbols or else
 * the code that a search finds, and what is on screen.
 */
export async function gatherForQuestion(
  builder: ContextBuilder,
  { text, subject, folder }: UserQuestion,
): Promise<void> {
  if (subject) await keepSelectedLines(builder, subject, 0.5);
  const mentioned = await resolveMentions(builder, text, folder);
  for (const [index, one] of mentioned.entries())
    await keepMentioned(builder, one, 0.8 / (mentioned.length - index));
  const named = await findNamed(builder, text);
  for (const fetched of named) await keepSymbols(builder, fetched, (subject ? 0.4 : 1) / named.length);
  await keepPathBetween(builder, [
    ...mentioned.flatMap((one) => (one.kind === 'symbol' ? one.fetched : [])),
    ...named,
  ]);
  const [isAboutSelection, isGitRequest] = [aboutSelection.test(text), asksForGitOperation(text)];
  const isPointedOut = mentioned.length + named.length > 0 || (subject?.lines && isAboutSelection);
  if (!isPointedOut && !isGitRequest) await keepFoundCode(builder, text, subject ? 0.35 : 0.6);
  if (subject && (isAboutSelection || !isGitRequest)) await keepWhole(builder, subject);
}
