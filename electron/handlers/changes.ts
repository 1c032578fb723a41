import type { changesChannels } from '../../core/api/changes';
import { commit } from '../../core/changes/commit';
import { listRecentAuthors, readCommitContext } from '../../core/changes/commit-context';
import { listStagedWarnings } from '../../core/changes/commit-warnings';
import { readDraft, saveDraft } from '../../core/changes/draft';
import { ignore } from '../../core/changes/ignore';
import { listChanges, listPaths } from '../../core/changes/list';
import { stageFiles, unstageFiles } from '../../core/changes/stage-files';
import { stageLines, unstageLines } from '../../core/changes/stage-lines';
import { removeOwnIdentity, writeIdentity } from '../../core/git/identity';
import { type WriteLock, withWriteLock } from '../../core/git/lock';
import { recordAction } from '../../core/journal/record-action';
import { msg } from '../../core/schemas/message';
import { withPrompts } from '../network/prompts';
import type { Call, Handlers } from './handler';

const longestSubject = 72;

function locked<Input>(write: (lock: WriteLock, input: Input, signal: AbortSignal) => Promise<void>) {
  return (input: Input, { repository, signal }: Call) =>
    withWriteLock(repository, (lock) => write(lock, input, signal), signal);
}

export const changesHandlers: Handlers<typeof changesChannels> = {
  'changes.list': (query, { repository, signal }) => listChanges(repository, query, signal),
  'changes.paths': ({ groups, ...pick }, { repository }) => listPaths(repository, groups, pick),
  'changes.stage': locked(stageFiles),
  'changes.unstage': locked(unstageFiles),
  'changes.stageLines': locked(stageLines),
  'changes.unstageLines': locked(unstageLines),
  'changes.ignore': locked(ignore),
  'changes.commitContext': ({ amend }, { repository }) => readCommitContext(repository, amend),
  'changes.commitWarnings': (_, { repository, signal }) => listStagedWarnings(repository, signal),
  async 'changes.commit'(request, call) {
    const { repository, report } = call;
    const subject = request.message.trim().split('\n', 1).join('').slice(0, longestSubject);
    const summary = request.amend ? msg`Amend “${subject}”` : msg`Commit “${subject}”`;
    const id = await withPrompts(call, (env, signal) =>
      recordAction(repository, { summary, signal }, (lock) =>
        commit(lock, request, { env, signal, onProgress: report }),
      ),
    );
    saveDraft(repository, { ...readDraft(repository), typed: null, amend: null });
    return id;
  },
  'changes.draft': (_, { repository }) => readDraft(repository),
  'changes.saveDraft': (draft, { repository }) => saveDraft(repository, draft),
  'changes.recentAuthors': (_, { repository, signal }) => listRecentAuthors(repository, signal),
  'changes.setIdentity': locked((lock, { scope, ...identity }) => writeIdentity(lock, scope, identity)),
  'changes.removeOwnIdentity': locked(removeOwnIdentity),
};
