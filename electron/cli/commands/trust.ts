import type { Command } from 'commander';
import { redactUrls } from '../../../core/git/redact';
import { trustPrograms } from '../../../core/settings/trust';
import { invocation } from '../invocation';

export function addTrustCommand(program: Command): void {
  program
    .command('trust')
    .description("show and allow the programs that this repository's configuration names")
    .option('--yes', 'allow them without asking')
    .action(async (_options, command: Command) => {
      const { repository, print, confirm } = invocation(command);
      const opened = await repository();
      const trusted = opened.untrusted.map(({ key, value }) => ({
        key: redactUrls(key),
        value: redactUrls(value),
      }));
      if (trusted.length === 0)
        return print({ trusted }, () => 'This repository names no program that awaits your trust.');
      // Quoted, so that a line break in a command cannot pass for another entry.
      const list = trusted.map(({ key, value }) => `  ${key} = ${JSON.stringify(value)}`).join('\n');
      await confirm(`This repository's configuration has Git run:\n${list}`, 'Allow these programs?');
      trustPrograms(opened, opened.untrusted);
      print({ trusted }, () => `Allowed:\n${list}`);
    });
}
