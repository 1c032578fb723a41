import type { ViewOf } from '../app/navigation';

/** Opens the sidebar and explains a commit, a range or the working changes; from Git alone if there is no model. */
export function explain(_subject: ViewOf<'commit' | 'compare' | 'working'>): void {}

/** Opens the sidebar and asks a question as if it had been typed. */
export function ask(_question: string): void {}

/** A message for what is staged, in the repository's own style. Rejects with a `Refusal`. */
export async function draftCommitMessage(_signal: AbortSignal): Promise<string> {
  return '';
}
