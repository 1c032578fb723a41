import { diffArrays } from 'diff';
import type { SourceLine } from '../../../schemas/scene';
import type { QueryContext } from '../../query';
import { readFileLines } from '../cite';

const maxEditLength = 2000;

/**
 * Maps each staged line, by its index, to its line number on disk. A deleted line maps to the line that
 * replaced it.
 */
function mapLines(staged: string[], onDisk: string[]): number[] {
  const moved: number[] = [];
  let next = 1;
  for (const { added, removed, count } of diffArrays(staged, onDisk, { maxEditLength }) ?? []) {
    if (!added) for (let step = 0; step < count; step++) moved.push(removed ? next : next + step);
    if (!removed) next += count;
  }
  return moved;
}

/**
 * Changes line numbers in the staged version to those in the working tree, because the window opens the files
 * on disk.
 */
export async function mapToWorkingTree(
  context: QueryContext,
  locations: readonly SourceLine[],
): Promise<void> {
  const [index, working] = [await context.graph('index'), await context.graph('working')];
  const edited = [...new Set(locations)].filter(
    ({ path, rev }) => !rev && index.file(path)?.hash !== working.file(path)?.hash,
  );
  const byPath = Map.groupBy(edited, ({ path }) => path);
  const staged = await readFileLines(context, { graph: index, source: 'index' }, byPath.keys());
  const onDisk = await readFileLines(context, { graph: working, source: 'working' }, byPath.keys());
  for (const [path, lines] of onDisk) {
    const moved = mapLines(staged.get(path) ?? [], lines);
    for (const location of byPath.get(path) ?? []) location.line = moved[location.line - 1] ?? location.line;
  }
}
