import type { Command } from 'commander';
import { msg } from '../../../core/schemas/message';
import { Refusal } from '../../../core/schemas/refusal';
import type { RetainedRule } from '../../../core/schemas/rules';
import { ruleNames } from '../../../core/settings/parse-rules';
import { forgetRules, listRetainedRules } from '../../../core/settings/retained-rules';
import { readTeamRules } from '../../../core/settings/team-rules';
import type { GuardedCommand } from '../guarded-command';
import { invocation } from '../invocation';

function describeSource({ kind, name }: RetainedRule): string {
  if (kind === 'set-aside') return 'in uncommitted work that a plan took off the disk';
  return kind === 'branch' ? `on the branch ${name}` : `in the ${kind} ${name.slice(0, 7)}`;
}

function linesOf(held: readonly RetainedRule[]): string[] {
  return [...new Set(held.map((one) => `  ${one.file}  ${one.rule}  (${describeSource(one)})`))];
}

export function addRulesCommands(program: GuardedCommand): void {
  const rules = program
    .command('rules')
    .effect('read')
    .description("show the team's rules as they are understood, and those that hold from elsewhere")
    .action(async (_options, command: Command) => {
      const { repository, print } = invocation(command);
      const opened = await repository();
      const [{ verification: _, ...inForce }, held] = await Promise.all([
        readTeamRules(opened),
        listRetainedRules(opened),
      ]);
      const elsewhere = [
        'These are not in the working tree, but hold until you remove them where they are:',
        ...linesOf(held),
        'To let them go here, run "gitmanager rules forget".',
      ];
      print({ ...inForce, held }, () =>
        [
          ...ruleNames.map((name) => `${name}: ${JSON.stringify(inForce[name])}`),
          ...(held.length > 0 ? ['', ...elsewhere] : []),
        ].join('\n'),
      );
    });

  rules
    .command('forget')
    .effect('trust')
    .description('let go of rules that hold from another branch, a stash or work that was set aside')
    .argument('[pattern]', 'only this pattern')
    .option('--yes', 'do not ask')
    .action(async (pattern: string | undefined, _options, command: Command) => {
      const { repository, print, confirm } = invocation(command);
      const opened = await repository();
      const forgotten = (await listRetainedRules(opened)).filter(
        ({ rule }) => !pattern || rule === pattern || rule.endsWith(`: ${pattern}`),
      );
      if (forgotten.length === 0) {
        throw new Refusal(
          'not_found',
          msg`No such rule holds from outside the working tree.`,
          msg`See them with "gitmanager rules". To remove one that is in a file here, delete its line.`,
        );
      }
      const list = linesOf(forgotten).join('\n');
      await confirm(list, 'Forget these rules? Tools may then read the files that they cover.');
      forgetRules(opened, forgotten);
      print({ forgotten }, () => `${list}\nForgotten.`);
    });
}
