import { hooksRunBy } from '../git/hooks';
import { changedPaths } from '../journal/checkpoint';
import { type Message, msg } from '../schemas/message';
import { commandNames, type Rehearsal, type Stage } from './rehearsal';

/** What the rehearsal cannot know. */
export function listUnforeseen(stage: Stage, rehearsal: Rehearsal): Message[] {
  const { repository, now } = stage;
  const notes = [...(rehearsal.unforeseen ?? [])];
  if (rehearsal.foresight?.conflict) {
    notes.push(msg`What follows the conflict depends on how you resolve it.`);
    if (changedPaths(now).length > 0) notes.push(msg`Your uncommitted work may conflict with the result.`);
  }
  const hooks = hooksRunBy(repository, now.config, commandNames(rehearsal));
  if (hooks.length > 0) notes.push(msg`These hooks may run, and were not rehearsed: ${hooks.join(', ')}.`);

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
