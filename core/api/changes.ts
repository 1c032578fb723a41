import { z } from 'zod';
import {
  type ChangeList,
  type CommitContext,
  type CommitDraft,
  changeGroups,
  commitDraftSchema,
  commitRequestSchema,
  filePickSchema,
  type Identity,
  identitySchema,
  ignoreRequestSchema,
  lineEditSchema,
  type UndoneMessage,
  untrackRequestSchema,
} from '../schemas/changes';
import { lineSelectionSchema, objectIdSchema } from '../schemas/git';
import type { Message } from '../schemas/message';
import { encodingChoiceSchema } from '../schemas/reading';
import { channel } from './channel';

export const changesChannels = {
  /** Like `repository.status`, but can filter the files and list more of them. */
  'changes.list': channel('read', z.object({ filter: z.string(), limit: z.int().positive() }), [
    'files',
    'index',
    'refs',
    'config',
  ]).returns<ChangeList>(),
  'changes.paths': channel('read', filePickSchema.extend({ groups: z.array(z.enum(changeGroups)) })).returns<
    string[]
  >(),
  'changes.stage': channel('write', filePickSchema).returns(),
  'changes.unstage': channel('write', filePickSchema).returns(),
  /** The selection comes from the file's `unstaged` patch. */
  'changes.stageLines': channel('write', lineSelectionSchema).returns(),
  /** The selection comes from the file's `staged` patch. */
  'changes.unstageLines': channel('write', lineSelectionSchema).returns(),
  'changes.editLine': channel('write', lineEditSchema).returns(),
  'changes.untrack': channel('write', untrackRequestSchema).returns(),
  'changes.ignore': channel('write', ignoreRequestSchema).returns(),
  'changes.declareEncoding': channel('write', encodingChoiceSchema).returns(),
  'changes.commitContext': channel('read', z.object({ amend: objectIdSchema.nullable() }), [
    'refs',
    'config',
  ]).returns<CommitContext>(),
  'changes.undoneMessage': channel('read', z.void(), ['plans', 'refs']).returns<UndoneMessage | null>(),
  /** What to ask the person about before the index is committed. */
  'changes.commitWarnings': channel('read', z.void()).returns<Message[]>(),
  /** Returns the new commit's id, and reports what hooks print. */
  'changes.commit': channel('write', commitRequestSchema).returns<string, string>(),
  'changes.draft': channel('read', z.void()).returns<CommitDraft>(),
  'changes.saveDraft': channel('app', commitDraftSchema).returns(),
  'changes.recentAuthors': channel('read', z.void(), ['refs']).returns<Identity[]>(),
  'changes.setIdentity': channel(
    'write',
    identitySchema.extend({ scope: z.enum(['local', 'global']) }),
  ).returns(),
  'changes.removeOwnIdentity': channel('write', z.void()).returns(),
};
