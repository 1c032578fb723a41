import type { changesChannels } from '../../core/api/changes';
import { stageLines, unstageLines } from '../../core/changes/stage-lines';
import { withWriteLock } from '../../core/git/lock';
import type { Handlers } from './handler';

export const changesHandlers: Handlers<typeof changesChannels> = {
  'changes.stageLines': (selection, { repository }) =>
    withWriteLock(repository, (lock) => stageLines(lock, selection)),
  'changes.unstageLines': (selection, { repository }) =>
    withWriteLock(repository, (lock) => unstageLines(lock, selection)),
};
