import type { Plan } from '../schemas/plan';
import { isAboutStack } from './left-behind';
import { traitsOf } from './operations/table';

/**
 * Whether a person who asked for a plan with a click has to read its card first. They do if it risks more work than
 * they named, or warns of something such as a hook that they have not seen.
 */
export function needsCard({ operation, preview, editsInPlace }: Plan): boolean {
  const { discardedPaths, alwaysNeedsCard, mayEditInPlace } = traitsOf(operation);
  const asked = new Set([...(discardedPaths ?? []), ...(editsInPlace?.drops ?? [])]);
  return (
    alwaysNeedsCard ||
    (mayEditInPlace && !editsInPlace) ||
    [
      preview.conflicts,
      preview.carryConflicts,
      preview.droppedCommits.filter((id) => !asked.has(id)),
      preview.publishedCommits,
      preview.filesAtRisk.filter((path) => !asked.has(path)),
      preview.filesTooLarge,
      preview.warnings.filter((warning) => !(editsInPlace && isAboutStack(warning))),
    ].some(({ length }) => length > 0)
  );
}
