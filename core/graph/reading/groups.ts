import type { FileGroup } from '../../schemas/reading-plan';
import { type Role, roleByName } from '../queries/roles';

/** Files that a package manager or a test runner writes. */
const writtenByTools =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|Package\.resolved)$|\.(?:lock|lockb|lockfile|snap|js\.map|css\.map)$/;

export function groupOf(path: string, role: Role): FileGroup {
  if (role === 'generated' || writtenByTools.test(path)) return 'generated';
  return role === 'test' || role === 'benchmark' ? 'tests' : 'code';
}

/** Groups a file by its path alone, which needs no graph. */
export function groupByName(path: string): FileGroup {
  return groupOf(path, roleByName(path));
}
