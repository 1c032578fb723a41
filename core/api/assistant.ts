import { z } from 'zod';
import { type CitationCheck, parseCitation } from '../schemas/citation';
import type { Commit } from '../schemas/git';
import type { KeySource, ModelStatus } from '../schemas/model';
import type { ToolDefinition, ToolOutcome } from '../schemas/tool';
import { channel } from './channel';

/** A model's response on its way to the window: the head, then the body piece by piece. */
type ResponsePiece = { status: number; headers: [string, string][] } | Uint8Array;

const nothing = z.void();
const url = z.string();
const citationUriSchema = z.string().transform((uri, { issues }) => {
  const citation = parseCitation(uri);
  if (!citation) issues.push({ code: 'custom', message: 'not a citation', input: uri });
  return citation ?? z.NEVER;
});

export const assistantChannels = {
  'assistant.status': channel('read', nothing).returns<ModelStatus>(),
  /** Like `assistant.status`, but first asks the endpoint where its model runs. */
  'assistant.locatedStatus': channel('read', z.void()).returns<ModelStatus>(),
  /** `url`, here and for a key, is the endpoint that the person was shown. */
  'assistant.consent': channel(
    'trust',
    z.object({ url, given: z.boolean(), forwardsTo: z.string().optional() }),
  ).returns(),
  'assistant.keySource': channel('read', z.object({ url })).returns<KeySource>(),
  'assistant.saveKey': channel('app', z.object({ url, key: z.string() })).returns(),
  'assistant.removeKey': channel('app', z.object({ url })).returns(),
  'assistant.tools': channel('read', nothing).returns<ToolDefinition[]>(),
  'assistant.callTool': channel(
    'propose',
    z.object({ name: z.string(), args: z.unknown() }),
  ).returns<ToolOutcome>(),
  'assistant.request': channel('app', z.object({ url, body: z.string() })).returns<void, ResponsePiece>(),
  /** What an @ can be completed to: the files that the tools may read, and the latest commits. */
  'mentions.files': channel('read', nothing, ['files', 'index', 'config']).returns<string[]>(),
  'mentions.commits': channel('read', nothing, ['refs']).returns<Commit[]>(),
  'citation.check': channel('read', citationUriSchema, ['files', 'index']).returns<CitationCheck>(),
};
