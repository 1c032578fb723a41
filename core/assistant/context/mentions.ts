import { msg } from '../../schemas/message';
import type { CommitResult, ReadFileResult } from '../../schemas/reading';
import { Refusal, type RefusalData } from '../../schemas/refusal';
import type { Briefing, Reading } from './context-builder';
import { type Mention, mentionsIn } from './mention-syntax';
import { type FoundSymbols, symbolsNamed } from './symbols';

export type Mentioned =
  | { kind: 'file'; reading: Reading<ReadFileResult> }
  | { kind: 'folder'; reading: Reading<object>; path: string }
  | { kind: 'symbol'; reading: Reading<FoundSymbols> }
  | { kind: 'commit'; reading: Reading<CommitResult> }
  | { kind: 'refused'; reading: Reading<{ error: RefusalData }> };

type Finder = (briefing: Briefing, mention: Mention) => Promise<Mentioned | null>;

const mostMentions = 10;

const asPath: Finder = async (briefing, { target: path, lines, symbol }) => {
  if (symbol) return null;
  const args = { path, ...lines };
  const reading = await briefing.look<ReadFileResult>('read_file', args);
  if (!(reading instanceof Refusal)) return { kind: 'file', reading };
  const listing = await briefing.glance<object>('list_files', { directory: path, depth: 1 });
  if (listing) return { kind: 'folder', reading: listing, path };
  if (reading.code === 'not_found') return null;
  return { kind: 'refused', reading: { tool: 'read_file', args, result: { error: reading.toJSON() } } };
};

/** `@auth.ts`, where only one file has that name. */
const asFileName: Finder = async (briefing, mention) => {
  if (!/^[^*?[\]{}]+\.\w+$/.test(mention.target)) return null;
  const found = await briefing.glance<{ paths: string[] }>('glob', { pattern: `**/${mention.target}` });
  const [target, another] = found?.result.paths ?? [];
  return target && !another ? asPath(briefing, { ...mention, target }) : null;
};

const asSymbol: Finder = async (briefing, { target, symbol }) => {
  const reading = await (symbol ? symbolsNamed(briefing, symbol, target) : symbolsNamed(briefing, target));
  return reading && { kind: 'symbol', reading };
};

const asCommit: Finder = async (briefing, { target: rev }) => {
  const reading = await briefing.glance<CommitResult>('get_commit', { rev });
  return reading && { kind: 'commit', reading };
};

/** A path as it would be typed in a terminal that stands in `folder`. */
function seenFrom(folder: string, path: string): string {
  const steps = folder.split('/');
  for (const step of path.split(/[/\\]/)) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.') steps.push(step);
  }
  return steps.join('/');
}

async function resolve(briefing: Briefing, spellings: Mention[], folder: string): Promise<Mentioned | null> {
  const nearby = folder ? spellings.map((one) => ({ ...one, target: seenFrom(folder, one.target) })) : [];
  // The graph may keep a question waiting, so it is not asked about what is plainly a commit.
  const isCommit = spellings.some(({ target }) => /^(?:[0-9a-f]{7,64}|HEAD(?:[~^]\d*)*)$/.test(target));
  for (const find of [asPath, asFileName, ...(isCommit ? [asCommit, asSymbol] : [asSymbol, asCommit])]) {
    for (const mention of find === asPath ? [...nearby, ...spellings] : spellings) {
      const found = await find(briefing, mention);
      if (found) return found;
    }
  }
  return null;
}

/** What each @ in a question stands for. The person is told of one that is refused or stands for nothing. */
export async function findMentioned(briefing: Briefing, question: string, folder = ''): Promise<Mentioned[]> {
  const all = mentionsIn(question);
  if (all.length > mostMentions)
    briefing.writer.notice(msg`Only the first ${mostMentions} mentions were read.`);
  const mentioned: Mentioned[] = [];
  for (const spellings of all.slice(0, mostMentions)) {
    const name = spellings[0]?.target;
    const found = name && (await resolve(briefing, spellings, folder));
    if (found) mentioned.push(found);
    else if (name) briefing.writer.notice(msg`No file, symbol or commit was found for @${name}.`);
    if (found && found.kind === 'refused') briefing.writer.notice(found.reading.result.error.message);
  }
  return mentioned;
}
