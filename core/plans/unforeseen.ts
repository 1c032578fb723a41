import { globSync } from 'node:fs';
import { collidesWith } from '../git/files/work-paths';
import { configFlag } from '../git/formats/config-entry';
import { changedPaths, type RepositoryContext } from '../journal/repository-state';
import type { WriteProgram } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import { programNotes } from './card-programs';
import { noteMergeDrivers } from './merge-drivers';
import type { Rehearsal } from './rehearsal';

function hasRecordedResolutions({ repository, state }: RepositoryContext): boolean {
  if (configFlag(state.config, 'rerere.enabled') === false) return false;
  return globSync('rr-cache/*/postimage*', { cwd: repository.commonDir }).length > 0;
}

/** Lists what the rehearsal cannot know, such as what hooks will do or what follows a conflict. */
export async function listUnforeseen(
  context: RepositoryContext,
  rehearsal: Rehearsal,
  programs: readonly WriteProgram[],
): Promise<Message[]> {
  const { state } = context;
  const notes = [...(rehearsal.unforeseen ?? [])];
  if (rehearsal.simulated?.conflict) {
    notes.push(msg`What follows the conflict depends on how you resolve it.`);
    if (hasRecordedResolutions(context))
      notes.push(msg`Git may reuse a resolution that it has recorded (rerere).`);
    if (changedPaths(state).some(collidesWith(rehearsal.writes ?? [])))
      notes.push(msg`Your uncommitted work may conflict with the result.`);
  }
  return [...notes, ...programNotes(programs), ...(await noteMergeDrivers(context, rehearsal))];
}
