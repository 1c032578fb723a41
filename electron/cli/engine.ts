// Commands import this when they run, so that the others start without it.
import type * as breaks from '../../core/breaks/check';
import type * as edits from '../../core/edits/queue';

export {
  listSnapshotFiles,
  restoreSnapshotFile,
  streamSnapshotFile,
} from '../../core/journal/snapshot-files';
export { forgetEntry, journalSpace } from '../../core/journal/space';
export { readJournal } from '../../core/journal/timeline';
export { undo } from '../../core/journal/undo';
export { previewUndo } from '../../core/journal/undo-preview';
export { approvePlan } from '../../core/plans/approve';
export { getPlan, listPlans, rejectPlan } from '../../core/plans/queue';
export { listInterrupted, recover } from '../../core/plans/recovery';
export { resumePlan } from '../../core/plans/resume';
export { readStoredPlan } from '../../core/plans/stored-plan';

// These two load the code graph's languages, which approving and undoing do not need.
export const withBreaks: typeof breaks.withBreaks = async (...args) =>
  (await import('../../core/breaks/check')).withBreaks(...args);
export const rehearsePlanAgain: typeof edits.rehearsePlanAgain = async (...args) =>
  (await import('../../core/edits/queue')).rehearsePlanAgain(...args);
