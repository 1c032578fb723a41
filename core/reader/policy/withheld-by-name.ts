import type { Repository } from '../../git/repository';
import { isWithin } from '../../schemas/paths';
import { pathMatcher } from '../../settings/path-patterns';
import { isProjectPath, withinRoot } from '../paths';
import { hasSecretName } from './secret-files';

/** Why tools may not read a file: it looks like a file of secrets, or a `deny` rule matches it. */
export type WithheldReason = 'secret' | 'denied';
export type NameCheck = (path: string) => WithheldReason | undefined;

export function nameCheck(repository: Repository, deny: readonly string[]): NameCheck {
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
