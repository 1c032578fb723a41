import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { hooksFolder } from '../git/hooks-folder';
import { type Message, msg } from '../schemas/message';
import type { Rehearsal, Stage } from './rehearsal';
import { changedPaths } from './snapshot/checkpoint';

const commitHooks = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];
const hooksByCommand: Record<string, string[]> = {
  rebase: ['pre-rebase', 'post-checkout', ...commitHooks, 'post-rewrite'],
  merge: ['pre-merge-commit', 'prepare-commit-msg', 'commit-msg', 'post-merge'],
  'cherry-pick': ['prepare-commit-msg', 'post-commit'],
  revert: ['prepare-commit-msg', 'post-commit'],
  commit: commitHooks,
  switch: ['post-checkout'],
  push: ['pre-push'],
};

function installedHooks({ repository, now }: Stage, { commands }: Rehearsal): string[] {
  const folder = hooksFolder(repository, now.config);
  const names = new Set(commands.flatMap((command) => hooksByCommand[command.split(' ')[1] ?? ''] ?? []));
  return [...names].filter((name) => {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** What the rehearsal cannot know. */
export function listUnforeseen(stage: Stage, rehearsal: Rehearsal): Message[] {
  const { repository, now } = stage;
  const notes = [...(rehearsal.unforeseen ?? [])];
  if (rehearsal.foresight?.conflict) {
    notes.push(msg`What follows the conflict depends on how you resolve it.`);
    if (changedPaths(now).length > 0) notes.push(msg`Your uncommitted work may conflict with the result.`);
  }
  const hooks = installedHooks(stage, rehearsal);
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
