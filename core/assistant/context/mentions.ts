import { msg } from '../../schemas/message';
import type { CommitResult, ReadFileResult } from '../../schemas/reading';
import { Refusal, type RefusalData } from '../../schemas/refusal';
import type { ContextBuilder, FetchedResult } from './context-builder';
import { type Mention, mentionsIn } from './mention-syntax';
import { type FindSymbolResult, symbolsNamed } from './symbols';

/** What a mention turned out to be, with the tool result that found it. */
export type ResolvedMention =
  | { kind: 'file'; fetched: FetchedResult<ReadFileResult> }
  | { kind: 'folder'; fetched: FetchedResult<object>; path: string }
  | { kind: 'symbol'; fetched: FetchedResult<FindSymbolResult> }
  | { kind: 'commit'; fetched: FetchedResult<CommitResult> }
  | { kind: 'refused'; fetched: FetchedResult<{ error: RefusalData }> };

type Finder = (builder: ContextBuilder, mention: Mention) => Promise<ResolvedMention | null>;

const maxMentions = 10;

const asPath: Finder = async (builder, { target: path, lines, symbol }) => {
  if (symbol) return null;
  const args = { path, ...lines };
  const fetched = await builder.fetchOrRefusal<ReadFileResult>('read_file', args);
  if (!(fetched instanceof Refusal)) return { kind: 'file', fetched };
  const listing = await builder.tryFetch<object>('list_files', { directory: path, depth: 1 });
  if (listing) return { kind: 'folder', fetched: listing, path };
  if (fetched.code === 'not_found') return null;
  return { kind: 'refused', fetched: { tool: 'read_file', args, result: { error: fetched.toJSON() } } };
};

/** Resolves a bare file name such as `@auth.ts`, if only one file has that name. */
const asFileName: Finder = async (builder, mention) => {
  if (!/^[^*?[\]{}]+\.\w+$/.test(mention.target)) return null;
  const found = await builder.tryFetch<{ paths: string[] }>('glob', { pattern: `**/${mention.target}` });
  const [target, another] = found?.result.paths ?? [];
  return target && !another ? asPath(builder, { ...mention, target }) : null;
};

const asSymbol: Finder = async (builder, { target, symbol }) => {
  const fetched = await (symbol ? symbolsNamed(builder, symbol, target) : symbolsNamed(builder, target));
  return fetched && { kind: 'symbol', fetched };
};

const asCommit: Finder = async (builder, { target: rev }) => {
  const fetched = await builder.tryFetch<CommitResult>('get_commit', { rev });
  return fetched && { kind: 'commit', fetched };
};

/** Resolves a path that was typed in a terminal whose working folder is `folder`. */
function resolveRelativePath(folder: string, path: string): string {
  const steps = folder.split('/');
  for (const step of path.split(/[/\\]/)) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.') steps.push(step);
  }
  return steps.join('/');
}

async function resolve(
  builder: ContextBuilder,
  spellings: Mention[],
  folder: string,
): Promise<ResolvedMention | null> {
  const nearby = folder
    ? spellings.map((one) => ({ ...one, target: resolveRelativePath(folder, one.target) }))
    : [];
  // The graph can delay a question, so text that looks like a commit is tried as one first.
  const isCommit = spellings.some(({ target }) => /^(?:[0-9a-f]{7,64}|HEAD(?:[~^]\d*)*)$/.test(target));
  for (const find of [asPath, asFileName, ...(isCommit ? [asCommit, asSymbol] : [asSymbol, asCommit])]) {
    for (const mention of find === asPath ? [...nearby, ...spellings] : spellings) {
      const found = await find(builder, mention);
      if (found) return found;
    }
  }
  return null;
}

/** Resolves each mention in a question. The user gets a notice for one that is refused or not found. */
export async function resolveMentions(
  builder: ContextBuilder,
  question: string,
  folder = '',
): Promise<ResolvedMention[]> {
  const all = mentionsIn(question);
  if (all.length > maxMentions) builder.writer.notice(msg`Only the first ${maxMentions} mentions were read.`);
  const mentioned: ResolvedMention[] = [];
  for (const spellings of all.slice(0, maxMentions)) {
    const name = spellings[0]?.target;
    const found = name && (await resolve(builder, spellings, folder));
    if (found) mentioned.push(found);
    else if (name) builder.writer.notice(msg`No file, symbol or commit was found for @${name}.`);
    if (found && found.kind === 'refused') builder.writer.notice(found.fetched.result.error.message);
  }
  return mentioned;
}
