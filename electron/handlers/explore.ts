import type { exploreChannels } from '../../core/api/explore';
import { listIndex, listTree } from '../../core/git/commands/entries';
import { listSearchTips } from '../../core/git/commands/history';
import { searchCommits } from '../../core/git/commands/log-search';
import { resolveCommit } from '../../core/git/commands/rev-parse';
import { listWorkingFiles } from '../../core/git/commands/working-files';
import { runQuery } from '../../core/graph/client';
import { loadPolicy } from '../../core/reader/policy/policy';
import { searchBudgetMs, searchFiles } from '../../core/reader/search/search';
import { hasSource } from './graph';
import type { Handlers } from './handler';

export const exploreHandlers: Handlers<typeof exploreChannels> = {
  'explore.resolve': (rev, { repository, signal }) => resolveCommit(repository, rev, signal),
  async 'explore.files'({ rev }, { repository, signal }) {
    const [entries, working] = await Promise.all(
      rev
        ? [listTree(repository, rev, { recursive: true, signal }), undefined]
        : [listIndex(repository, { signal }), listWorkingFiles(repository, { signal })],
    );
    return {
      paths: working ?? entries.map(({ path }) => path),
      special: entries.filter(({ type }) => type !== 'file'),
    };
  },
  'explore.question': ({ text, rev, skip }, { repository, signal }) =>
    runQuery(
      repository,
      'findCode',
      { question: text, directory: '', commit: rev, skip },
      { shared: true, signal },
    ),
  async 'explore.text'({ text, rev, ...options }, { repository, signal }) {
    const search = { ...options, query: text, rev, directory: '', include: [] };
    const policy = await loadPolicy(repository, [rev], signal);
    return searchFiles(policy, search, AbortSignal.timeout(searchBudgetMs));
  },
  'explore.outline': (file, { repository, signal }) => runQuery(repository, 'fileOutline', file, { signal }),
  'explore.summary': (word, { repository, signal }) =>
    runQuery(repository, 'symbolSummary', word, { signal }),
  'explore.relations': (symbol, { repository, signal }) =>
    runQuery(repository, 'symbolRelations', symbol, { signal }),
  async 'explore.history'({ rev, symbol: { name, path, line }, limit }, { repository, signal }) {
    const tip = rev ?? (await resolveCommit(repository, 'HEAD', signal));
    return runQuery(repository, 'symbolHistory', { tip, path, symbol: name, line, limit }, { signal });
  },
  'explore.readNames': async (at, { repository, signal }) =>
    at.rev || (await hasSource(repository, signal)) ? runQuery(repository, 'readNames', at, { signal }) : 0,
  'explore.symbols': async (search, { repository, signal }) =>
    search.rev || (await hasSource(repository, signal))
      ? runQuery(repository, 'matchSymbols', search, { signal })
      : [],
  async 'explore.commits'({ text, limit }, { repository, signal }) {
    const filter = { words: text.split(/\s+/).filter(Boolean) };
    const tips = await listSearchTips(repository, null, filter, signal);
    return (await searchCommits(repository, tips, { ...filter, limit }, signal)).commits;
  },
};
