import type { rewriteChannels } from '../../core/api/rewrite';
import { readRepositoryState } from '../../core/journal/repository-state';
import { listStacks } from '../../core/rewrite/stacks';
import { suggestPlacements } from '../../core/suggestions/absorb';
import { suggestSplit } from '../../core/suggestions/split';
import type { Handlers } from './handler';

export const rewriteHandlers: Handlers<typeof rewriteChannels> = {
  'rewrite.absorb': (request, { repository, signal }) =>
    suggestPlacements(repository, request, { shared: false, signal }),
  'rewrite.suggestSplit': ({ commit }, { repository, signal }) =>
    suggestSplit(repository, commit, { shared: false, signal }),
  'rewrite.stacks': async (_, { repository, signal }) =>
    listStacks({ repository, state: await readRepositoryState(repository, signal, 'index'), signal }),
};
