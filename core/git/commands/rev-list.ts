import { hasCode } from '../../schemas/refusal';
import { parseRows } from '../formats/records';
import type { Repository } from '../repository';
import { readText } from '../run';
import { readByIds } from './by-ids';

export function distinctIds(ids: Iterable<string | null | undefined>): string[] {
  return [...new Set(ids)].flatMap((id) => id ?? []);
}

/** Input for `--stdin`: what `tips` reach and `without` do not. */
export function rangeInput(tips: readonly string[], without: readonly string[] = []): string {
  return [...tips, ...without.map((id) => `^${id}`)].map((line) => `${line}\n`).join('');
}

const layoutFlag = /^(?:--topo-order|--reverse|--parents|--max-count=-?\d+)$/;

interface Range {
  tips: readonly string[];
  without: readonly string[];
  /** They must never hold a user's text. */
  flags?: readonly string[];
}

/** The lines of `git rev-list` for what `tips` reach and `without` do not. A commit that is missing is ignored. */
export async function listRange(
  repository: Repository,
  { tips, without, flags = [] }: Range,
  signal?: AbortSignal,
): Promise<string[]> {
  if (tips.length === 0) return [];
  const options = { input: rangeInput(tips, without), signal, paths: [] };
  // Any other flag may stand for refs, as `--remotes` does.
  const revisions = [...tips, ...without, ...flags.filter((flag) => !layoutFlag.test(flag))];
  const output = await readByIds(repository, revisions, ['rev-list', '--stdin', ...flags], options)
    // A missing commit may come back, so this answer is not one to keep.
    .catch((error) =>
      hasCode(error, 'git_failed')
        ? readText(repository, ['rev-list', '--ignore-missing', '--stdin', ...flags], options)
        : Promise.reject(error),
    );
  return output.toString().split('\n').filter(Boolean);
}

/** The ids that `tips` reach and `without` do not, children first. */
export function listCommitIds(repository: Repository, range: Range, signal?: AbortSignal): Promise<string[]> {
  return listRange(repository, { ...range, flags: ['--topo-order', ...(range.flags ?? [])] }, signal);
}

/** The commits of `head` whose patch `upstream` has already, under another id. */
export async function listEquivalentCommits(
  repository: Repository,
  upstream: string,
  head: string,
  signal?: AbortSignal,
): Promise<Set<string>> {
  const args = ['rev-list', '--cherry-mark', '--right-only', '--no-merges', `${upstream}...${head}`];
  const lines = (await readText(repository, args, { signal, paths: [] })).split('\n');
  return new Set(lines.filter((line) => line.startsWith('=')).map((line) => line.slice(1)));
}

const partFields = { id: '%H', tree: '%T', parents: '%P', author: '%an <%ae> %ad', message: '%B' };

/** The parts of a commit from which it can be made again. */
export interface CommitParts {
  id: string;
  tree: string;
  parents: string[];
  /** The name, address and date, as in a commit's header. */
  author: string;
  message: string;
}

/** Reads these commits and their parents, by id. */
export async function readCommitParts(repository: Repository, ids: readonly string[], signal?: AbortSignal) {
  const commits = new Map<string, CommitParts>();
  if (ids.length === 0) return commits;
  const format = `--format=${Object.values(partFields).join('%x00')}`;
  const args = ['log', '-z', '--no-walk=unsorted', '--no-notes', '--date=raw', format, '--stdin'];
  const input = rangeInput(ids.flatMap((id) => [id, `${id}^@`]));
  const stdout = await readByIds(repository, ids, args, { input, signal });
  for (const { parents, message, ...rest } of parseRows(partFields, stdout)) {
    commits.set(rest.id, {
      ...rest,
      parents: parents.split(' ').filter(Boolean),
      message: message.trimEnd(),
    });
  }
  return commits;
}
