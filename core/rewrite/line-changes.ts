/* Follows lines of a file back through the commits that changed it. */
import { type Hunk, parsePatch, patchHeader, splitLines } from '../git/formats/patch';
import { toInputLines } from '../git/formats/records';
import type { Repository } from '../git/repository';
import { readGit } from '../git/run';
import type { ChangeBlock, LineSpan } from '../schemas/reading-plan';

/** What one commit does to one file, as hunks with no context. */
export interface FileChange {
  hunks: Hunk[];
  /** The commit makes the file, or changes it in a way that has no lines. Nothing can be moved before it. */
  isOpaque: boolean;
}

/** Each commit's changes by path, newest commit first. */
export type LineHistory = Map<string, Map<string, FileChange>>;

const mostPathsToAskFor = 100;

export function blockOf({ oldStart, oldLines, newStart, newLines }: Hunk): ChangeBlock {
  const span = (first: number, count: number) => {
    const start = count === 0 ? first + 1 : first;
    return { start, end: start + count };
  };
  return { old: span(oldStart, oldLines), now: span(newStart, newLines) };
}

/** Reads what these commits do to these files, with one run of Git. A renamed file counts as a new one. */
export async function readLineHistory(
  repository: Repository,
  commits: readonly string[],
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<LineHistory> {
  const flags = [
    '--stdin',
    '--root',
    '--always',
    '--patch',
    '--unified=0',
    '--no-renames',
    '--no-indent-heuristic',
  ];
  const { stdout } = await readGit(repository, ['diff-tree', '-r', ...flags], {
    input: toInputLines(commits),
    paths: paths.length > mostPathsToAskFor ? [] : paths,
    config: { 'core.bigFileThreshold': '50m' },
    signal,
  });
  const byHeader = new Map(paths.map((path) => [patchHeader(path, path), path]));
  const texts = new Map(commits.map((id) => [id, new Map<string, Buffer[]>()]));
  let [files, lines]: [Map<string, Buffer[]> | undefined, Buffer[]] = [undefined, []];
  for (const line of splitLines(stdout)) {
    const text = line[0] === 0x2b || line[0] === 0x2d ? '' : line.toString();
    const next = texts.get(text.trimEnd());
    if (next) files = next;
    else if (text.startsWith('diff --git ')) {
      lines = [];
      const path = byHeader.get(text);
      if (path !== undefined) files?.set(path, lines);
    } else lines.push(line);
  }
  const changeOf = (text: Buffer[]): FileChange => {
    const { hunks, binary } = parsePatch(Buffer.concat(text));
    return { hunks, isOpaque: binary || /^(?:new|deleted) file /.test(text[0]?.toString() ?? '') };
  };
  return new Map(
    [...texts].map(([id, own]) => [id, new Map([...own].map(([path, text]) => [path, changeOf(text)]))]),
  );
}

/** Returns where a boundary between lines was before these blocks were made. Inside a block it moves to one end. */
function earlierPlace(blocks: readonly ChangeBlock[], place: number, side: keyof LineSpan): number {
  const block = blocks.findLast(({ now }) => (side === 'start' ? now.start <= place : now.start < place));
  if (!block) return place;
  return place < block.now.end ? block.old[side] : block.old.end + place - block.now.end;
}

/**
 * Lists the commits that changed some lines of the newest one's file, newest first. With `neighbours`, a change counts
 * if no unchanged line parts it from them, which is when Git cannot merge the two.
 */
export function findCommitsTouching(
  history: LineHistory,
  path: string,
  lines: LineSpan,
  reach: 'inside' | 'neighbours',
): string[] {
  const found: string[] = [];
  const margin = reach === 'neighbours' ? 1 : 0;
  let { start, end } = lines;
  for (const [id, files] of history) {
    const { hunks = [], isOpaque } = files.get(path) ?? {};
    if (isOpaque) return [...found, id];
    const blocks = hunks.map(blockOf);
    if (blocks.some(({ now }) => now.start < end + margin && start - margin < now.end)) found.push(id);
    [start, end] = [earlierPlace(blocks, start, 'start'), earlierPlace(blocks, end, 'end')];
    if (reach === 'inside' && start >= end) break;
  }
  return found;
}
