import { z } from 'zod';
import type { Commit } from '../schemas/git';
import type {
  InterruptedRun,
  Journal,
  JournalEntry,
  JournalSpace,
  SnapshotFile,
  UndoPreview,
} from '../schemas/journal';
import { operationSchema, rebaseStepSchema } from '../schemas/operation';
import { type Card, type Plan, type RebaseRow, resumeActionSchema } from '../schemas/plan';
import { areas, channel } from './channel';

/** A plan without its rehearsal, which can name thousands of files. */
export type PlanHeading = Pick<Plan, 'id' | 'state' | 'summary' | 'origin' | 'createdAt'>;

export interface MergeParents {
  merge: Commit;
  parents: Commit[];
}

/** What Git and its hooks print, as it comes. */
type Printed = string;

const nothing = z.void();
const plan = z.object({ id: z.string() });
const entry = z.object({ entry: z.string() });
const keptFile = entry.extend({ path: z.string().min(1) });
const undoRequest = z.object({ kind: z.enum(['undo', 'redo', 'go-back']), entry: z.string().optional() });
/** That of the card or preview which the person saw. Any other is refused as stale. */
const version = z.string();

export const plansChannels = {
  'plans.list': channel(nothing, areas).returns<PlanHeading[]>(),
  'plans.get': channel(plan, areas).returns<Plan>(),
  /** Rehearses and queues nothing. */
  'plans.preview': channel(operationSchema, areas).returns<Card>(),
  'plans.propose': channel(operationSchema).returns<Plan>(),
  'plans.approve': channel(plan.extend({ version })).returns<Plan, Printed>(),
  'plans.reject': channel(plan).returns<Plan>(),
  'plans.rehearseAgain': channel(plan).returns<Plan>(),
  'plans.resume': channel(plan.extend({ action: resumeActionSchema })).returns<Plan, Printed>(),
  /** The first merge among these commits, if there is one. */
  'plans.mergeParents': channel(z.array(z.string())).returns<MergeParents | null>(),
  'plans.rebaseRows': channel(
    z.object({
      onto: z.string().nullable(),
      autosquash: z.boolean().optional(),
      steps: z.array(rebaseStepSchema).optional(),
    }),
    ['refs'],
  ).returns<RebaseRow[]>(),
  'journal.read': channel(nothing, ['plans']).returns<Journal>(),
  'journal.space': channel(nothing, ['plans']).returns<JournalSpace>(),
  'journal.previewUndo': channel(undoRequest).returns<UndoPreview>(),
  'journal.undo': channel(undoRequest.extend({ version })).returns<JournalEntry>(),
  'journal.forget': channel(entry).returns(),
  'journal.files': channel(entry, ['plans']).returns<SnapshotFile[]>(),
  'journal.restoreFile': channel(keptFile).returns(),
  /** Gives where the copy went, or `null` if the person chose nowhere. */
  'journal.saveFile': channel(keptFile).returns<string | null>(),
  'journal.interrupted': channel(nothing, ['plans']).returns<InterruptedRun[]>(),
  'journal.recover': channel(entry.extend({ choice: z.enum(['finish', 'go-back']) })).returns(),
};
