import { z } from 'zod';
import { comparisonSchema } from '../schemas/git';
import type { CypherResult, Radar, Review } from '../schemas/graph';
import type { RefreshRun } from '../schemas/refresh';
import {
  type Definition,
  type EntryPoint,
  type Scene,
  type SymbolKey,
  spotSchema,
  topicSchema,
} from '../schemas/scene';
import { channel } from './channel';

const nothing = z.void();
const code = ['files', 'index', 'refs'] as const;

export const graphChannels = {
  'graph.extensions': channel(nothing).returns<string[]>(),
  /** `null` for a repository with no source file. */
  'graph.index': channel(nothing).returns<
    { files: number; symbols: number; skipped: number } | null,
    { done: number; total: number }
  >(),
  'graph.review': channel(comparisonSchema, code).returns<Review & { totalSymbols: number }>(),
  'graph.files': channel(nothing, code).returns<string[]>(),
  'graph.search': channel(z.string().min(1).max(300), code).returns<SymbolKey[]>(),
  'graph.scene': channel(topicSchema, code).returns<Scene>(),
  /** `rev` is the spot's, as a commit id. */
  'graph.definition': channel(spotSchema).returns<Definition & { rev?: string }>(),
  'graph.entries': channel(nothing, code).returns<EntryPoint[]>(),
  'graph.radar': channel(nothing, code).returns<Radar>(),
  'graph.cypher': channel(z.string().min(1)).returns<CypherResult>(),
  'graph.refreshRuns': channel(nothing, ['config']).returns<RefreshRun[]>(),
  'graph.refreshNow': channel(nothing).returns<RefreshRun>(),
};
