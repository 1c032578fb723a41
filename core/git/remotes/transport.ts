import type { Refusal } from '../../schemas/refusal';
import type { WriteLock } from '../lock';
import { whyOffline } from '../programs/restriction';
import type { GitFolder } from '../repository';
import { type GitOptions, type GitResult, writeGit } from '../run';
import { transportFailure } from './transport-failure';

export interface TransportOptions extends Pick<GitOptions, 'signal' | 'onProgress'> {
  /** Tells Git and ssh where to ask for a password. */
  env?: Record<string, string> | undefined;
}

const failureCodes = [1, 128, 141];

/** Runs a command that talks to a remote. If it fails, a refusal from `explain` is preferred to the general ones. */
export async function runTransport(
  lock: WriteLock<GitFolder>,
  args: readonly string[],
  { env = {}, ...options }: TransportOptions & Pick<GitOptions, 'config' | 'paths' | 'withoutHooks'>,
  explain?: (result: GitResult) => Refusal | undefined,
): Promise<GitResult> {
  const offline = whyOffline(lock.repository);
  if (offline) throw offline;
  const result = await writeGit(lock, args, { ...options, env, expect: failureCodes });
  if (result.code === 0) return result;
  throw explain?.(result) ?? transportFailure(args[0] ?? '', result.stderr);
}
