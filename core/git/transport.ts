import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { WriteLock } from './lock';
import type { GitFolder } from './repository';
import { type GitOptions, type GitResult, writeGit } from './run';
import { transportFailure } from './transport-failure';

export interface TransportOptions extends Pick<GitOptions, 'signal' | 'onProgress'> {
  /** Tells Git and ssh where to ask for a password. */
  env?: Record<string, string> | undefined;
}

const failureCodes = [1, 128, 141];

function requireNetworkTrust({ untrusted }: GitFolder): void {
  if (untrusted.length === 0) return;
  const keys = untrusted.map(({ key }) => key).join(', ');
  throw new Refusal(
    'untrusted',
    msg`This repository's own configuration names programs that you have not trusted: ${keys}.`,
    msg`Review them in the window, or with "gitmanager trust". Until then no remote is contacted.`,
  );
}

/** Runs a command that talks to a remote. `explain` gets the first chance to say why it failed. */
export async function runTransport(
  lock: WriteLock<GitFolder>,
  args: readonly string[],
  { env = {}, ...options }: TransportOptions & Pick<GitOptions, 'config' | 'paths'>,
  explain?: (result: GitResult) => Refusal | undefined,
): Promise<GitResult> {
  requireNetworkTrust(lock.repository);
  const result = await writeGit(lock, args, { ...options, env, expect: failureCodes });
  if (result.code === 0) return result;
  throw explain?.(result) ?? transportFailure(args[0] ?? '', result.stderr);
}
