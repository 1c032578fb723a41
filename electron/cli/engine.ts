// Commands import this when they run, so that the others start without it.
export { rehearsePlanAgain } from '../../core/edits/queue';
export { approvePlan } from '../../core/plans/approve';
export { readJournal } from '../../core/plans/journal';
export { getPlan, listPlans, rejectPlan } from '../../core/plans/queue';
export { listInterrupted, recover } from '../../core/plans/recovery';
export { resumePlan } from '../../core/plans/resume';
export { forgetEntry, journalSpace } from '../../core/plans/retention';
export { listSnapshotFiles, readSnapshotFile, restoreSnapshotFile } from '../../core/plans/snapshot-files';
export { readStoredPlan } from '../../core/plans/stored-plan';
export { previewUndo, undo } from '../../core/plans/undo';
