import type { Repository } from '../git/repository';
import type { Card } from '../schemas/plan';
import { holdRules } from '../settings/held-rules';
import type { StoredPlan } from './stored-plan';

/**
 * Keeps the rules of `gitmanager.yaml` and `.gitignore` in force while a plan moves those files.
 * Discarding such a file by name is a way to remove what was added to it.
 */
export function holdRulesFor(
  repository: Repository,
  { operation }: StoredPlan,
  { preview }: Card,
): Promise<void> {
  const named = new Set(operation.kind === 'discard' ? operation.paths : []);
  const uncommitted = [...preview.carriedFiles, ...preview.filesAtRisk].filter((path) => !named.has(path));
  return holdRules(repository, uncommitted);
}
