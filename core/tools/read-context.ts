import { resolveCommit } from '../git/commands/rev-parse';
import { loadPolicy } from '../reader/policy/policy';
import type { Encoding } from '../schemas/reading';
import type { ToolContext } from './tool';

/** Resolves the revision that a tool reads files from, and loads the sharing policy for it. */
export async function resolveReadContext(
  { repository, signal }: ToolContext,
  rev: string | undefined,
  encoding?: Encoding,
) {
  const commit = rev === undefined ? undefined : await resolveCommit(repository, rev, signal);
  return { commit, policy: await loadPolicy(repository, [commit], signal, encoding) };
}
