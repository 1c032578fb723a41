import { statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../git/repository';
import {
  type CommitDraft,
  type CommitRequest,
  commitDraftSchema,
  emptyDraft,
  joinMessage,
} from '../schemas/changes';
import type { ResumeAction } from '../schemas/plan';
import { draftFile } from '../settings/draft-file';

/** `typedAt` names the stopped merge, pick or rebase step during which the message was last changed. */
const schema = commitDraftSchema.extend({ typedAt: z.string().optional() });
const file = draftFile<z.infer<typeof schema>>('', { version: 1, schema, initial: emptyDraft });

/** Identifies Git's present stop by the time of `MERGE_MSG`, which Git writes again at each one. */
function currentStop({ gitDir }: Repository): string | undefined {
  const stats = statSync(join(gitDir, 'MERGE_MSG'), { bigint: true, throwIfNoEntry: false });
  return stats && String(stats.mtimeNs);
}

export function readDraft(repository: Repository): CommitDraft {
  const { typedAt: _, ...draft } = file.read(repository);
  return draft;
}

export function saveDraft(repository: Repository, draft: CommitDraft): void {
  file.update(repository, (before) => {
    const isSame = JSON.stringify(before.typed) === JSON.stringify(draft.typed);
    const typedAt = draft.typed && (isSame ? before.typedAt : currentStop(repository));
    return typedAt ? { ...draft, typedAt } : draft;
  });
}

/**
 * Passes `resume` the message that was typed during the present stop, and clears it once Git has moved on. A
 * message that was begun before the stop is meant for another commit, and is kept.
 */
export async function withTypedMessage<T>(
  repository: Repository,
  action: ResumeAction,
  resume: (typed: CommitRequest | undefined) => Promise<T>,
): Promise<T> {
  const { typed, typedAt, amend, signOff, coAuthors } = file.read(repository);
  const isAtStop = () => typedAt !== undefined && typedAt === currentStop(repository);
  if (action !== 'continue' || !typed?.summary.trim() || amend || !isAtStop()) return resume(undefined);
  try {
    return await resume({ message: joinMessage(typed), signOff, coAuthors });
  } finally {
    if (!isAtStop()) saveDraft(repository, { ...readDraft(repository), typed: null });
  }
}
