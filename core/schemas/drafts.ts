import { z } from 'zod';
import { rebaseStepSchema } from './operation';

/** The edited text of a file in conflict. `version` is that of the conflict that it began from. */
const conflictDraftSchema = z.object({ version: z.string(), text: z.string(), savedAt: z.number() });
export type ConflictDraft = z.infer<typeof conflictDraftSchema>;

const rebaseDraftSchema = z.object({
  steps: z.array(rebaseStepSchema).readonly(),
  /** Whether other branches on these commits follow them. Until the person chooses, Git's configuration does. */
  updateRefs: z.boolean().optional(),
  /** The queued plan that these steps came from, which they replace once approved. */
  replaces: z.string().optional(),
});
export type RebaseDraft = z.infer<typeof rebaseDraftSchema>;

const typedSchema = z.object({ typed: z.string().optional() });

/** What a person has begun in the window and not finished, apart from the commit message. */
export const draftSchemas = {
  conflicts: z.record(z.string(), conflictDraftSchema),
  rebase: z.record(z.string(), rebaseDraftSchema.optional()),
  question: typedSchema,
  cypher: typedSchema,
};
export type KeptDraftName = keyof typeof draftSchemas;
