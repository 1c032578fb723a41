import { changedPaths } from '../journal/checkpoint';
import type { WriteProgram } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import { programNotes } from './card-programs';
import type { Rehearsal, Stage } from './rehearsal';

/** What the rehearsal cannot know. */
export function listUnforeseen(
  stage: Stage,
  rehearsal: Rehearsal,
  programs: readonly WriteProgram[],
): Message[] {
  const { repository, now } = stage;
  const notes = [...(rehearsal.unforeseen ?? [])];
  if (rehearsal.foresight?.conflict) {
    notes.push(msg`What follows the conflict depends on how you resolve it.`);
    if (changedPaths(now).length > 0) notes.push(msg`Your uncommitted work may conflict with the result.`);
  }
  notes.push(...programNotes(programs));

  const drivers = now.config.flatMap(({ key }) => /^merge\.(.+)\.driver$/.exec(key)?.[1] ?? []);
  if (!rehearsal.carries || drivers.length === 0) return notes;
  const names = [...new Set(drivers)].join(', ');
  return [
    ...notes,
    repository.untrusted.some(({ key }) => key.startsWith('merge.'))
      ? msg`Merge drivers that you have not trusted were not run, so their files show as conflicts: ${names}.`
      : msg`These merge drivers may give another result when the plan runs: ${names}.`,
  ];
}
