import { extname } from 'node:path';
import type { graphChannels } from '../../core/api/graph';
import { resolveCommit } from '../../core/git/commands/rev-parse';
import { hasWorkingFile } from '../../core/git/commands/working-files';
import type { Repository } from '../../core/git/repository';
import { runQuery } from '../../core/graph/client';
import { languages } from '../../core/graph/languages/table';
import { updateIndex } from '../../core/graph/refresh/indexed';
import { listRefreshRuns } from '../../core/graph/refresh/refresh';
import { readHotspots } from '../../core/overview/hotspots';
import { symbolKeyOf } from '../../core/schemas/scene';
import { refreshClosedRepositories } from '../window/scheduled-refresh';
import { type Handlers, untilVisitEnds } from './handler';

const extensions = languages.flatMap(({ grammars }) => Object.keys(grammars));
const isSource = (path: string) => extensions.includes(extname(path));
const repositoriesWithSource = new WeakSet<Repository>();

/** Asked before a query that nobody asked for, so that a repository with no source never starts the graph's process. */
export async function hasSource(repository: Repository, signal: AbortSignal): Promise<boolean> {
  if (!repositoriesWithSource.has(repository) && (await hasWorkingFile(repository, isSource, signal)))
    repositoriesWithSource.add(repository);
  return repositoriesWithSource.has(repository);
}

/** These are the person's own views, to which the sharing policy does not apply. */
const unshared = (signal: AbortSignal) => ({ shared: false, signal });

export const graphHandlers: Handlers<typeof graphChannels> = {
  'graph.extensions': () => extensions,
  async 'graph.index'(_, { window, repository, signal, report }) {
    if (!(await hasSource(repository, signal))) return null;
    return updateIndex(repository, { signal: untilVisitEnds({ signal, window }), onProgress: report });
  },
  'graph.review': (comparison, { repository, signal, report }) =>
    runQuery(repository, 'whatChanged', comparison, { ...unshared(signal), onProgress: report }),
  'graph.search': async (query, { repository, signal }) =>
    (await runQuery(repository, 'findSymbols', { query, limit: 200 }, unshared(signal))).symbols.map(
      symbolKeyOf,
    ),
  'graph.scene': (topic, { repository, signal }) => runQuery(repository, 'scene', topic, unshared(signal)),
  async 'graph.definition'(spot, { repository, signal }) {
    const rev = spot.rev && (await resolveCommit(repository, spot.rev, signal));
    return { ...(await runQuery(repository, 'definition', { ...spot, rev }, unshared(signal))), rev };
  },
  'graph.entries': (_, { repository, signal }) => runQuery(repository, 'entries', {}, unshared(signal)),
  'graph.radar': (_, { repository, signal }) => readHotspots(repository, { limit: 100 }, unshared(signal)),
  'graph.cypher': (cypher, { repository, signal }) =>
    runQuery(repository, 'cypher', { cypher }, unshared(signal)),
  'graph.refreshRuns': listRefreshRuns,
  'graph.refreshNow': () => refreshClosedRepositories('button'),
};
