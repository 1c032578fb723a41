import { parseRows } from '../formats/records';
import type { Repository } from '../repository';
import { readGit, readText } from '../run';

export function distinctIds(ids: Iterable<string | null | undefined>): string[] {
  return [...new Set(ids)].flatMap((id) => id ?? []);
}

/** Input for `--stdin`: what `tips` reach and `without` do not. */
export function rangeInput(tips: readonly string[], without: readonly string[] = []): string {
  return [...tips, ...without.map((id) => `^${id}`)].map((line) => `${line}\n`).join('');
}

/** The ids that `tips` reach and `without` do not, children first. `flags` must never hold a user's text. */
export async function listCommitIds(
  repository: Repository,
  range: { tips: readonly string[]; without: readonly string[]; flags?: readonly string[] },
  signal?: AbortSignal,
): Promise<string[]> {
  if (range.tips.length === 0) return [];
  const args = ['rev-list', '--topo-order', '--ignore-missing', '--stdin', ...(range.flags ?? [])];
  const input = rangeInput(range.tips, range.without);
  return (await readText(repository, args, { input, signal, paths: [] })).split('\n').filter(Boolean);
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
  const { stdout } = await readGit(repository, args, { input, signal });
  for (const { parents, message, ...rest } of parseRows(partFields, stdout)) {
    commits.set(rest.id, {
      ...rest,
      parents: parents.split(' ').filter(Boolean),
      message: message.trimEnd(),
    });
  }
  return commits;
}
