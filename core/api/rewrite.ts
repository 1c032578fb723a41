import { z } from 'zod';
import type { Absorption, SplitSuggestion, Stack } from '../schemas/rewrite';
import { channel } from './channel';

export const rewriteChannels = {
  /** To run it as shown or overruled, propose an `absorb` with each hunk's `path`, `line` and `commit` as `placements`. */
  'rewrite.absorb': channel(
    'read',
    z.object({ paths: z.array(z.string().min(1)).min(1).optional(), base: z.string().min(1).optional() }),
    ['files', 'index', 'refs'],
  ).returns<Absorption>(),
  'rewrite.suggestSplit': channel('read', z.object({ commit: z.string().min(1) })).returns<SplitSuggestion>(),
  /** Every stack of two or more branches, and that of the current branch even if it stands alone. */
  'rewrite.stacks': channel('read', z.void(), ['refs']).returns<Stack[]>(),
};
