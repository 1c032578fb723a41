import { diffArrays } from 'diff';
import type { SourceLine } from '../../../schemas/scene';
import type { QueryContext } from '../../query';
import { readLines } from '../cite';

const maxEditLength = 2000;

/** By staged line, from 0. A line that is gone gives the one that took its place. */
function linesOnDisk(staged: string[], onDisk: string[]): number[] {
  const moved: number[] = [];
  let next = 1;
  for (const { added, removed, count } of diffArrays(staged, onDisk, { maxEditLength }) ?? []) {
    if (!added) for (let step = 0; step < count; step++) moved.push(removed ? next : next + step);
    if (!removed) next += count;
  }
  return moved;
}

/** The window opens files on disk, so places in the staged version are moved past the unstaged edits. */
export async function moveToDisk(context: QueryContext, places: readonly SourceLine[]): Promise<void> {
  const [index, working] = [await context.graph('index'), await context.graph('working')];
  const edited = [...new Set(places)].filter(
    ({ path, rev }) => !rev && index.file(path)?.hash !== working.file(path)?.hash,
  );
  const byPath = Map.groupBy(edited, ({ path }) => path);
  const staged = await readLines(context, { graph: index, source: 'index' }, byPath.keys());
  const onDisk = await readLines(context, { graph: working, source: 'working' }, byPath.keys());
  for (const [path, lines] of onDisk) {
    const moved = linesOnDisk(staged.get(path) ?? [], lines);
    for (const place of byPath.get(path) ?? []) place.line = moved[place.line - 1] ?? place.line;
  }
}
