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
  }
  return commits;
}

/** What the latest first-parent commits up to a commit id changed, newest first. A merge counts as one. */
export async function listRecentEdits(
  repository: Repository,
  tip: string,
  depth: number,
  signal?: AbortSignal,
): Promise<CommitEdits[]> {
  const walk = ['rev-list', '--first-parent', `--max-count=${depth}`, '--parents', tip];
  const commits = await readText(repository, walk, { signal, paths: [] });
  const input = `${commits.replace(/^(\w+ \w+) .*/gm, '$1')}\n`;
  return readEdits(
    streamGit(repository, ['diff-tree', '--stdin', '--root', ...flags], { signal, input, config }),
  );
}

/** How the tracked working files differ from a commit id. */
export async function readWorkingEdits(repository: Repository, head: string, signal?: AbortSignal) {
  const [edits] = await readEdits(
    streamGit(repository, ['diff-index', ...flags, head], { signal, config, paths: [] }),
  );
  return edits ?? (new Map() as CommitEdits);
}
