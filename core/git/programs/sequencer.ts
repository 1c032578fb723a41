import { join } from 'node:path';
import type { FoundProgram } from '../../schemas/git';
import { readStateFile } from '../files/state-file';
import { configValue, isOn } from '../formats/config-entry';
import type { ConfiguredCheckout } from '../repository';
import { isCustomStrategy } from './write-settings';

/** The commands that continue from state in the Git directory. A stranger's archive can include that state. */
export const resumingCommands = ['rebase', 'cherry-pick', 'revert', 'am'];

/** Whether a line of `sequencer/opts` may name a program. Only the exact form that Git writes counts as harmless. */
function choosesProgram(line: string, signsAnyway: boolean): boolean {
  const strategy = /^\tstrategy = (\w+)$/.exec(line)?.[1];
  if (strategy) return isCustomStrategy(strategy);
  return /strategy(?!-option)|gpg-sign/i.test(line) && !(signsAnyway && /^\tgpg-sign = ?$/.test(line));
}

/** What continuing a stopped rebase, cherry-pick or revert would run: `exec` steps, a strategy, signing. */
export function listStoppedPrograms({ gitDir, config }: ConfiguredCheckout): FoundProgram[] {
  const signsAnyway = isOn(configValue(config, 'commit.gpgsign'));
  const found: [key: string, value: string][] = [];
  for (const todo of ['rebase-merge/git-rebase-todo', 'sequencer/todo']) {
    for (const line of readStateFile(join(gitDir, todo)).split('\n')) {
      const command = /^\s*(?:exec|x)\s+(.+)$/s.exec(line)?.[1];
      if (command) found.push(['exec', command]);
    }
  }
  for (const folder of ['rebase-merge', 'rebase-apply']) {
    const strategy = readStateFile(join(gitDir, `${folder}/strategy`));
    const signing = readStateFile(join(gitDir, `${folder}/gpg_sign_opt`));
    if (isCustomStrategy(strategy)) found.push([`${folder}/strategy`, strategy]);
    if (signing && !(signsAnyway && signing === '-S')) found.push([`${folder}/gpg_sign_opt`, signing]);
  }
  const options = readStateFile(join(gitDir, 'sequencer/opts'));
  if (options.split('\n').some((line) => choosesProgram(line, signsAnyway)))
    found.push(['sequencer/opts', options]);
  return found.map(([key, value]) => ({ kind: 'other', key, value, isUsers: false }));
}
