import { streamMatchingCommits } from '../../git/commands/log-search';
import type { Repository } from '../../git/repository';
import { runQuery } from '../client';
import type { SymbolHistory, SymbolHistoryInput } from './symbol-history';

/** Lists the commits of a symbol that match a filter. It runs outside the graph's worker. */
export async function searchSymbolHistory(
  repository: Repository,
  { limit, ...asked }: SymbolHistoryInput,
  filter: Parameters<typeof streamMatchingCommits>[2],
  options: { shared: boolean; signal?: AbortSignal | undefined },
): Promise<SymbolHistory> {
  const isFiltered = Object.values(filter).some(
    (value) => value !== undefined && typeof value !== 'function',
  );
  const history = await runQuery(
    repository,
    'symbolHistory',
    { ...asked, limit: isFiltered ? undefined : limit },
    options,
  );
  if (!isFiltered) return history;
  const tips = history.commits.map(({ id }) => id);
  const found = await Array.fromAsync(streamMatchingCommits(repository, tips, filter, options));
  const matching = new Set(found.flat().map(({ id }) => id));
  return { ...history, commits: history.commits.filter(({ id }) => matching.has(id)) };
}
