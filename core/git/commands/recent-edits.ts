import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { hasCode } from '../../schemas/refusal';
import { type Hunk, parseHunkHeader } from '../formats/patch';
import type { Repository } from '../repository';
import { readText, streamGit } from '../run';

interface FileEdit {
  /** `null` for a new file. */
  oldPath: string | null;
  hunks: Hunk[];
}

/** What one commit did, by each file's new path. The hunks have no context and no lines. */
export type CommitEdits = Map<string, FileEdit>;

/** Changed lines begin with `<` and `>`, so that none can be mistaken for a `---` or `+++` header. */
const flags = `-r -M --patch --unified=0 --no-prefix --no-ext-diff --no-textconv
  --output-indicator-old=< --output-indicator-new=>`.split(/\s+/);
const config = { 'core.bigFileThreshold': '1m', 'core.quotePath': 'false' };

/**
 * Parses patches. Each commit id in the output starts another entry, and the first entry holds what precedes
 * any id.
 */
async function readEdits(output: AsyncIterable<Buffer>): Promise<CommitEdits[]> {
  const commits: CommitEdits[] = [new Map()];
  let edit: FileEdit = { oldPath: null, hunks: [] };
  try {
    for await (const line of createInterface({ input: Readable.from(output) })) {
      if (line[0] === '<' || line[0] === '>') continue;
      const [, sign, path = ''] = /^(---|\+\+\+|rename from|rename to) (.*?)\t?$/.exec(line) ?? [];
      const hunk = parseHunkHeader(line);
      if (hunk) edit.hunks.push(hunk);
      else if (/^[\da-f]{40,64}$/.test(line)) commits.push(new Map());
      else if (sign === '---' || sign === 'rename from')
        edit = { oldPath: path === '/dev/null' ? null : path, hunks: [] };
      else if (sign) commits.at(-1)?.set(path, edit);
    }
  } catch (error) {
    // A partial clone lacks old content; the commits before that one still count.
    if (!hasCode(error, 'git_failed')) throw error;
    commits.pop();
  }
  return commits;
}

/** A commit, with its first parent and the time at which it was committed, in seconds. */
export interface DatedCommit {
  id: string;
  parent: string | undefined;
  time: number;
}

/** Lists the latest first-parent commits up to a commit id, newest first. */
export async function listFirstParents(
  repository: Repository,
  tip: string,
  most: number,
  signal?: AbortSignal,
) {
  const walk = ['rev-list', '--first-parent', `--max-count=${most}`, '--timestamp', '--parents', tip];
  return (await readText(repository, walk, { signal, paths: [] })).split('\n').map((line): DatedCommit => {
    const [time, id = '', parent] = line.split(' ');
    return { id, parent, time: Number(time) };
  });
}

/** Reads what each commit changed against its first parent. It stops at one whose content the clone lacks. */
export async function listEdits(
  repository: Repository,
  commits: readonly DatedCommit[],
  signal?: AbortSignal,
) {
  if (commits.length === 0) return [];
  const input = commits.map(({ id, parent }) => (parent ? `${id} ${parent}\n` : `${id}\n`)).join('');
  const args = ['diff-tree', '--stdin', '--root', '--always', ...flags];
  return (await readEdits(streamGit(repository, args, { signal, input, config }))).slice(1);
}

/** How the tracked working files differ from a commit id. */
export async function readWorkingEdits(repository: Repository, head: string, signal?: AbortSignal) {
  const [edits] = await readEdits(
    streamGit(repository, ['diff-index', ...flags, head], { signal, config, paths: [] }),
  );
  return edits ?? (new Map() as CommitEdits);
}
