import type { Repository } from '../git/repository';
import { isWithin } from '../schemas/paths';
import { pathMatcher } from '../settings/path-patterns';
import { isProjectPath, withinRoot } from './paths';
import { hasSecretName } from './secrets';

/** Why a file is kept from tools. */
export type Withholding = 'secret' | 'denied';
export type NameRule = (path: string) => Withholding | undefined;

export function nameRule(repository: Repository, deny: readonly string[]): NameRule {
  const isDenied = pathMatcher(deny);
  // `--separate-git-dir` can put Git's folder among the files, under any name.
  const gitFolders = [repository.gitDir, repository.commonDir].flatMap(
    (folder) => withinRoot(repository.root, folder) || [],
  );
  const isSecret = (path: string) =>
    hasSecretName(path) || gitFolders.some((folder) => isWithin(path.toLowerCase(), folder.toLowerCase()));
  return (path) =>
    isDenied(path) || !isProjectPath(path) ? 'denied' : isSecret(path) ? 'secret' : undefined;
}
