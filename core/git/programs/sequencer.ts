import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { FoundProgram } from '../../schemas/git';
import type { ConfiguredCheckout } from '../repository';
import { isCustomStrategy, isTurnedOn } from './write-settings';

/** The commands that go on from a state folder, which arrives with an archive as any other file does. */
export const resumingCommands = ['rebase', 'cherry-pick', 'revert', 'am'];

function readState(gitDir: string, name: string): string {
  const path = join(gitDir, name);
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8').trimEnd() : '';
}

/** Only the form in which Git writes it is taken as harmless, since its configuration syntax allows many others. */
function choosesProgram(line: string, signsAnyway: boolean): boolean {
  const strategy = /^\tstrategy = (\w+)$/.exec(line)?.[1];
  if (strategy) return isCustomStrategy(strategy);
  return /strategy(?!-option)|gpg-sign/i.test(line) && !(signsAnyway && /^\tgpg-sign = ?$/.test(line));
}

/** What going on with a stopped rebase, cherry-pick or revert would run: `exec` steps, a strategy, signing. */
export function listStoppedPrograms({ gitDir, config }: ConfiguredCheckout): FoundProgram[] {
  const signsAnyway = isTurnedOn(config, 'commit.gpgsign');
  const found: [key: string, value: string][] = [];
  for (const todo of ['rebase-merge/git-rebase-todo', 'sequencer/todo']) {
    for (const line of readState(gitDir, todo).split('\n')) {
      const command = /^\s*(?:exec|x)\s+(.+)$/s.exec(line)?.[1];
      if (command) found.push(['exec', command]);
    }
  }
  for (const folder of ['rebase-merge', 'rebase-apply']) {
    const strategy = readState(gitDir, `${folder}/strategy`);
    const signing = readState(gitDir, `${folder}/gpg_sign_opt`);
    if (isCustomStrategy(strategy)) found.push([`${folder}/strategy`, strategy]);
    if (signing && !(signsAnyway && signing === '-S')) found.push([`${folder}/gpg_sign_opt`, signing]);
  }
  const options = readState(gitDir, 'sequencer/opts');
  if (options.split('\n').some((line) => choosesProgram(line, signsAnyway)))
    found.push(['sequencer/opts', options]);
  return found.map(([key, value]) => ({ kind: 'other', key, value, isUsers: false }));
}
