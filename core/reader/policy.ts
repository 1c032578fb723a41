import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { pathMatcher, readTeamRules } from '../settings/team-rules';
import { findInodes, findMoved, findRenamed, type NameRule, type Withholding } from './aliases';
import { type DecodedText, decode } from './decode';
import type { FileBytes, FileSource } from './file-bytes';
import { hasPublicName, hasSecretName, holdsPrivateKey } from './secrets';

export const maxSharedBytes = 1024 * 1024;

export type Verdict =
  | ({ kind: 'text'; bytes: Buffer } & DecodedText)
  | { kind: Withholding | 'binary' | 'too_large' | 'unavailable' | 'missing' };

/** What one tool call may see of a repository. */
export interface Policy {
  readonly repository: Repository;
  readonly signal: AbortSignal | undefined;
  /** Judges a path by its name, and by the names that it had before. */
  withholds: NameRule;
  /** Judges the file that was actually read, and gives its text if it may be shared. */
  judge(source: FileSource, found: FileBytes): Promise<Verdict>;
}

/** `commits` are those that the call reads from, if any. */
export async function loadPolicy(
  repository: Repository,
  commits: readonly (string | null | undefined)[],
  signal?: AbortSignal,
): Promise<Policy> {
  const isDenied = pathMatcher((await readTeamRules(repository)).deny);
  const byName: NameRule = (path) => (isDenied(path) ? 'denied' : hasSecretName(path) ? 'secret' : undefined);
  const tips = commits.filter((commit) => typeof commit === 'string');
  const renamed = await findRenamed(repository, byName, tips, signal);
  const withholds: NameRule = (path) => byName(path) ?? renamed.get(path);

  let moved: ReturnType<typeof findMoved> | undefined;
  let inodes: ReturnType<typeof findInodes> | undefined;
  async function disguised(path: string, bytes: Buffer, sharedInode: string | undefined) {
    if (sharedInode) {
      inodes ??= findInodes(repository, withholds, signal);
      const reason = (await inodes).get(sharedInode);
      if (reason) return reason;
    }
    moved ??= findMoved(repository, withholds, signal);
    const reason = (await moved)(bytes);
    return reason && hasPublicName(path) ? undefined : reason;
  }

  async function judge({ path, rev, stage }: FileSource, found: FileBytes): Promise<Verdict> {
    const named = withholds(path);
    if (named) return { kind: named };
    if (found.kind !== 'bytes') return { kind: found.kind };
    const decoded = decode(found.bytes);
    if (!decoded) return { kind: 'binary' };
    if (holdsPrivateKey(decoded.text)) return { kind: 'secret' };
    const isOnDisk = rev === undefined && stage === undefined;
    const reason = isOnDisk && (await disguised(path, found.bytes, found.sharedInode));
    return reason ? { kind: reason } : { kind: 'text', bytes: found.bytes, ...decoded };
  }

  return { repository, signal, withholds, judge };
}

/** Why a file was not read, and what to do instead. */
export function refusalFor(path: string, kind: Exclude<Verdict['kind'], 'text'>): Refusal {
  switch (kind) {
    case 'secret':
      return new Refusal(
        'path_refused',
        msg`${path} may hold secrets, so no tool reads it.`,
        msg`Read a template such as .env.example instead, or ask the user.`,
      );
    case 'denied':
      return new Refusal(
        'path_refused',
        msg`${path} is denied to tools by gitmanager.yaml.`,
        msg`Go on without it, or ask the user.`,
      );
    case 'binary':
      return new Refusal(
        'binary',
        msg`${path} is a binary file.`,
        msg`Open it in a program made for it. get_history shows when it changed.`,
      );
    case 'too_large':
      return new Refusal(
        'too_large',
        msg`${path} is larger than 1 MB.`,
        msg`Find the lines that you need with search_code, or open it in an editor.`,
      );
    case 'unavailable':
      return new Refusal(
        'not_found',
        msg`This clone does not hold the content of ${path}.`,
        msg`Fetch it from the remote, then try again.`,
      );
    case 'missing':
      return new Refusal(
        'not_found',
        msg`There is no file ${path}.`,
        msg`See what exists with list_files. For a file that was deleted, pass a rev that has it.`,
      );
  }
}
