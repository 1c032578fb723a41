import { globSync } from 'node:fs';
import { collidesWith } from '../git/files/work-paths';
import { configFlag } from '../git/formats/config-entry';
import { changedPaths } from '../journal/checkpoint';
import type { WriteProgram } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import { programNotes } from './card-programs';
import { noteMergeDrivers } from './merge-drivers';
import type { Rehearsal, Stage } from './rehearsal';

function hasRecordedResolutions({ repository, now }: Stage): boolean {
  if (configFlag(now.config, 'rerere.enabled') === false) return false;
  return globSync('rr-cache/*/postimage*', { cwd: repository.commonDir }).length > 0;
}

/** What the rehearsal cannot know. */
export async function listUnforeseen(
  stage: Stage,
  rehearsal: Rehearsal,
  programs: readonly WriteProgram[],
): Promise<Message[]> {
  const { now } = stage;
  const notes = [...(rehearsal.unforeseen ?? [])];
  if (rehearsal.foresight?.conflict) {
    notes.push(msg`What follows the conflict depends on how you resolve it.`);
    if (hasRecordedResolutions(stage))
      notes.push(msg`Git may reuse a resolution that it has recorded (rerere).`);
    if (changedPaths(now).some(collidesWith(rehearsal.writes ?? [])))
      notes.push(msg`Your uncommitted work may conflict with the result.`);
  }
  return [...notes, ...programNotes(programs), ...(await noteMergeDrivers(stage, rehearsal))];
}
