import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureStoreFolder } from '../git/lock';
import type { Repository } from '../git/repository';
import { type CommitDraft, commitDraftSchema, emptyDraft } from '../schemas/changes';
import { storedFile } from '../settings/stored-file';

const format = { version: 1, schema: commitDraftSchema, initial: emptyDraft };
const typingPauseMs = 400;
const unwritten = new Map<string, { repository: Repository; draft: CommitDraft }>();
let timer: NodeJS.Timeout | undefined;

/** Each worktree has its own. */
function draftFile(repository: Repository) {
  return storedFile(join(ensureStoreFolder(repository, 'drafts'), `${repository.id}.json`), format);
}

function writeDrafts(): void {
  process.off('exit', writeDrafts);
  for (const [id, { repository, draft }] of unwritten) {
    try {
      if (existsSync(repository.commonDir)) draftFile(repository).update(() => draft);
      unwritten.delete(id);
    } catch (error) {
      console.error('The commit message could not be saved, and is kept in memory.', error);
    }
  }
}

export function readDraft(repository: Repository): CommitDraft {
  const isStored = existsSync(join(repository.storeDir, 'drafts'));
  return unwritten.get(repository.id)?.draft ?? (isStored ? draftFile(repository).read() : emptyDraft);
}

/** Takes every keystroke, and writes when typing pauses or the process ends. */
export function saveDraft(repository: Repository, draft: CommitDraft): void {
  unwritten.set(repository.id, { repository, draft });
  clearTimeout(timer);
  timer = setTimeout(writeDrafts, typingPauseMs).unref();
  process.off('exit', writeDrafts).once('exit', writeDrafts);
}
