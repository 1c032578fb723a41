import type { Plan } from '../schemas/plan';

/**
 * Whether a person who asked for a plan with a click has to read its card before it runs: it puts work at risk
 * beyond what they named, or it warns of something, such as a hook that they have not seen.
 */
export function needsCard({ operation, preview }: Plan): boolean {
  const asked = new Set(operation.kind === 'discard' ? operation.paths : []);
  return (
    (operation.kind === 'push' && operation.force === true) ||
    [
      preview.conflicts,
      preview.carryConflicts,
      preview.droppedCommits,
      preview.publishedCommits,
      preview.filesAtRisk.filter((path) => !asked.has(path)),
      preview.filesTooLarge,
      preview.warnings,
    ].some(({ length }) => length > 0)
  );
}
