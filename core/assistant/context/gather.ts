import { fullName } from '../../schemas/graph';
import type { ReadFileResult } from '../../schemas/reading';
import { type Subject, widened } from '../subject';
import { keepChanges, keepSelectedChanges } from './changes';
import type { Briefing, Reading } from './context-builder';
import { findMentioned, type Mentioned } from './mentions';
import { type FoundSymbols, keepSymbols, symbolsNamed } from './symbols';
import { namesIn } from './words';

/** A question as a person put it. `folder` is where their terminal stands, from the repository's root. */
export interface Asked {
  text: string;
  subject?: Subject | undefined;
  folder?: string;
}

const most = { namesTried: 8, namesKept: 3 };
const linesAroundSelection = 20;

async function keepMentioned(briefing: Briefing, mentioned: Mentioned, share: number): Promise<void> {
  const { kind, reading } = mentioned;
  if (kind === 'file') await briefing.keepLines(reading, share);
  else if (kind === 'symbol') await keepSymbols(briefing, reading, share);
  else if (kind === 'commit') await keepChanges(briefing, { kind, id: reading.result.id }, share);
  else briefing.keep(reading, { share });
}

async function findNamed(briefing: Briefing, question: string): Promise<Reading<FoundSymbols>[]> {
  const named: Reading<FoundSymbols>[] = [];
  for (const name of namesIn(question).slice(0, most.namesTried)) {
    const reading = await symbolsNamed(briefing, name);
    if (reading && named.push(reading) === most.namesKept) break;
  }
  return named;
}

/** A question that speaks of two symbols is often about how one leads to the other. */
async function keepPathBetween(briefing: Briefing, named: readonly Reading<FoundSymbols>[]): Promise<void> {
  const [first, second] = named.map(({ result }) => result.symbols[0]);
  if (!first || !second) return;
  for (const [from, to] of [
    [first, second],
    [second, first],
  ] as const) {
    const args = { from: fullName(from), fromPath: from.path, to: fullName(to), toPath: to.path };
    const reading = await briefing.glance<{ paths: object[][] }>('get_call_path', args);
    const [path] = reading?.result.paths ?? [];
    if (reading && path)
      return briefing.keep({ ...reading, result: { paths: [path] } }, { shorten: () => null });
  }
}

export async function keepSelectedLines(briefing: Briefing, subject: Subject, share: number): Promise<void> {
  if (subject.kind !== 'file') {
    if (subject.lines || subject.oldLines) await keepSelectedChanges(briefing, subject, share);
  } else if (subject.lines) {
    await briefing.keepLines(await briefing.lines(subject, subject.lines), share);
    await briefing.keepLines(
      await briefing.lines(subject, widened(subject.lines, linesAroundSelection)),
      share / 2,
    );
  }
}

async function keepWhole(briefing: Briefing, subject: Subject): Promise<void> {
  const { kind, path, lines } = subject;
  if (kind !== 'file') await keepChanges(briefing, subject, lines || subject.oldLines ? 0.4 : 1);
  else if (!lines)
    await briefing.keepLines(await briefing.glance<ReadFileResult>('read_file', { path, rev: subject.rev }));
}

/** Reads what a question needs, the most wanted first: selected lines, mentions, named symbols, what is in view. */
export async function gatherForQuestion(briefing: Briefing, { text, subject, folder }: Asked): Promise<void> {
  if (subject) await keepSelectedLines(briefing, subject, 0.5);
  const mentioned = await findMentioned(briefing, text, folder);
  for (const [index, one] of mentioned.entries())
    await keepMentioned(briefing, one, 0.8 / (mentioned.length - index));
  const named = await findNamed(briefing, text);
  for (const reading of named) await keepSymbols(briefing, reading, (subject ? 0.4 : 1) / named.length);
  await keepPathBetween(briefing, [
    ...mentioned.flatMap((one) => (one.kind === 'symbol' ? one.reading : [])),
    ...named,
  ]);
  if (subject) await keepWhole(briefing, subject);
}
