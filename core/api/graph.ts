import { z } from 'zod';
import { comparisonSchema } from '../schemas/git';
import type { ChangeReview, CypherResult, Radar } from '../schemas/graph';
import type { RefreshRun } from '../schemas/refresh';
import {
  type Definition,
  type EntryPoint,
  type Scene,
  type SymbolKey,
  topicSchema,
  wordPositionSchema,
} from '../schemas/scene';
import { channel } from './channel';

const nothing = z.void();
const code = ['files', 'index', 'refs'] as const;

/** How many of the files that an answer needs have been parsed. */
export interface FilesRead {
  done: number;
  total: number;
}

export const graphChannels = {
  'graph.extensions': channel('read', nothing).returns<string[]>(),
  /** `null` for a repository with no source file. */
  'graph.index': channel('read', nothing).returns<
    { files: number; symbols: number; skipped: number } | null,
    FilesRead
  >(),
  'graph.review': channel('read', comparisonSchema, code).returns<
    ChangeReview & { totalSymbols: number },
    FilesRead
  >(),
  'graph.search': channel('read', z.string().min(1).max(300), code).returns<SymbolKey[]>(),
  'graph.scene': channel('read', topicSchema, code).returns<Scene>(),
  /** `rev` is the spot's, as a commit id. */
  'graph.definition': channel('read', wordPositionSchema).returns<Definition & { rev?: string }>(),
  'graph.entries': channel('read', nothing, code).returns<EntryPoint[]>(),
  'graph.radar': channel('read', nothing, code).returns<Radar>(),
  'graph.cypher': channel('read', z.string().min(1)).returns<CypherResult>(),
  'graph.refreshRuns': channel('read', nothing, ['config']).returns<RefreshRun[]>(),
  'graph.refreshNow': channel('read', nothing).returns<RefreshRun>(),
};
