import type { Repository } from '../git/repository';
import { runQuery } from '../graph/client';
import type { LinkedPiece, Piece } from '../schemas/rewrite';

export interface SuggestionOptions {
  /** Whether the result goes to a tool, and so must obey the sharing policy. */
  shared: boolean;
  signal?: AbortSignal | undefined;
}

/** Returns the pieces of a change with what the code graph knows of each. */
export async function withLinks<Own extends Piece>(
  repository: Repository,
  change: { from: string; to: string; findsMended: boolean },
  own: readonly Own[],
  options: SuggestionOptions,
): Promise<(Own & LinkedPiece)[]> {
  const pieces = own.map(({ path, oldPath, old, now }) => ({ path, oldPath, old, now }));
  const links = await runQuery(repository, 'linkPieces', { ...change, pieces }, options);
  return own.flatMap((piece, index) => (links[index] ? { ...piece, ...links[index] } : []));
}
