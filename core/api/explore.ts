import { z } from 'zod';
import type {
  FileListing,
  FileOutline,
  SymbolRelations,
  SymbolSummary,
  TextSearchResult,
} from '../schemas/explore';
import type { FindCodeResult } from '../schemas/find-code';
import { type Commit, objectIdSchema } from '../schemas/git';
import type { SymbolEvent } from '../schemas/history';
import type { Message } from '../schemas/message';
import { type SymbolKey, symbolKeySchema, wordPositionSchema } from '../schemas/scene';
import { channel } from './channel';

export const longestSearch = 500;

const code = ['files', 'index', 'refs'] as const;
/** Without `rev`, the working tree. */
const at = z.object({ rev: objectIdSchema.optional() });
const text = z
  .string()
  .max(longestSearch)
  .regex(/^[^\0]+$/);
const skip = z.int().nonnegative();
const limit = z.int().min(1).max(100);

export const exploreChannels = {
  'explore.resolve': channel('read', text).returns<string>(),
  'explore.files': channel('read', at, ['files', 'index']).returns<FileListing>(),
  'explore.question': channel('read', at.extend({ text, skip }), code).returns<FindCodeResult>(),
  'explore.text': channel(
    'read',
    at.extend({ text, regex: z.boolean(), caseSensitive: z.boolean(), skip }),
    code,
  ).returns<TextSearchResult>(),
  'explore.outline': channel('read', at.extend({ path: z.string() }), code).returns<FileOutline>(),
  'explore.summary': channel('read', wordPositionSchema.extend(at.shape)).returns<SymbolSummary | null>(),
  /** `null` if the file no longer has the symbol. */
  'explore.relations': channel(
    'read',
    at.extend({ symbol: symbolKeySchema }),
    code,
  ).returns<SymbolRelations | null>(),
  'explore.history': channel('read', at.extend({ symbol: symbolKeySchema, limit }), ['refs']).returns<{
    commits: (Commit & SymbolEvent)[];
    notes: Message[];
  }>(),
  /** Brings up to date the names that `explore.symbols` looks through, and counts them. */
  'explore.readNames': channel('read', at).returns<number>(),
  'explore.symbols': channel('read', at.extend({ text, limit })).returns<SymbolKey[]>(),
  'explore.commits': channel('read', z.object({ text, limit })).returns<Commit[]>(),
};
