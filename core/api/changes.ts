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
} from '../schemas/changes';
import { lineSelectionSchema, objectIdSchema } from '../schemas/git';
import { channel } from './channel';

export const changesChannels = {
  /** Reaches the files that `repository.status` holds back. */
  'changes.list': channel(z.object({ filter: z.string(), limit: z.int().positive() }), [
    'files',
    'index',
    'refs',
    'config',
  ]).returns<ChangeList>(),
  'changes.paths': channel(filePickSchema.extend({ groups: z.array(z.enum(changeGroups)) })).returns<
    string[]
  >(),
  'changes.stage': channel(filePickSchema).returns(),
  'changes.unstage': channel(filePickSchema).returns(),
  /** The selection comes from the file's `unstaged` patch. */
  'changes.stageLines': channel(lineSelectionSchema).returns(),
  /** The selection comes from the file's `staged` patch. */
  'changes.unstageLines': channel(lineSelectionSchema).returns(),
  'changes.ignore': channel(ignoreRequestSchema).returns(),
  'changes.commitContext': channel(z.object({ amend: objectIdSchema.nullable() }), [
    'refs',
    'config',
  ]).returns<CommitContext>(),
  /** Gives the new commit's id, and reports what hooks print. */
  'changes.commit': channel(commitRequestSchema).returns<string, string>(),
  'changes.draft': channel(z.void()).returns<CommitDraft>(),
  'changes.saveDraft': channel(commitDraftSchema).returns(),
  'changes.recentAuthors': channel(z.void(), ['refs']).returns<Identity[]>(),
  'changes.setIdentity': channel(identitySchema.extend({ scope: z.enum(['local', 'global']) })).returns(),
  'changes.removeOwnIdentity': channel(z.void()).returns(),
};
