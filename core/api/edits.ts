import { z } from 'zod';
import type { CheckpointPreview, Edit, EditProgress } from '../schemas/edit';
import type { Plan } from '../schemas/plan';
import {
  type ChecksPreview,
  type ChecksReport,
  checkRequestSchema,
  type PlanChecks,
  planCheckRequestSchema,
  type VerificationProgress,
  type VerificationSetup,
} from '../schemas/verification';
import { areas, channel } from './channel';

const plan = z.object({ id: z.string() });
const checkpoint = plan.extend({ checkpoint: z.int().min(0) });
/** The version of the edit or preview that the person saw. Any other is refused as stale. */
const version = z.string();

export const editsChannels = {
  'edits.get': channel('read', plan, areas).returns<Edit>(),
  /** `files` are the approved paths, which `file` mode needs. A check that fails gives a plan that has failed. */
  'edits.approve': channel(
    'approve',
    plan.extend({ version, files: z.array(z.string()).optional(), commit: z.boolean().optional() }),
  ).returns<Plan, EditProgress>(),
  /** Runs an edit that the assistant has just proposed, if the user has chosen automatic approval. */
  'edits.applyIfAutomatic': channel('approve', plan).returns(),
  /** Follows a run that something else in this window began, until it ends. */
  'edits.watch': channel('read', plan).returns<void, EditProgress>(),
  'edits.setup': channel('read', z.void(), ['files', 'config']).returns<VerificationSetup>(),
  'edits.trust': channel('trust', z.object({ fingerprint: z.string() })).returns(),
  'edits.previewChecks': channel('read', checkRequestSchema).returns<ChecksPreview>(),
  /** Runs the checks that the model asked for. `fingerprint` is of the setup that the person was shown. */
  'edits.runChecks': channel(
    'approve',
    z.object({ request: checkRequestSchema, fingerprint: z.string() }),
  ).returns<ChecksReport, VerificationProgress>(),
  /** Runs the trusted checks on what a pending plan would make. */
  'edits.checkPlan': channel('approve', planCheckRequestSchema).returns<PlanChecks, PlanChecks>(),
  'edits.previewGoBack': channel('read', checkpoint).returns<CheckpointPreview>(),
  'edits.goBack': channel('undo', checkpoint.extend({ version })).returns<CheckpointPreview>(),
};
