import type { Command } from 'commander';
import { readVerificationSetup, trustVerification } from '../../../core/edits/verify/setup';
import { redactUrls } from '../../../core/git/redact';
import type { VerificationSetup } from '../../../core/schemas/verification';
import { trustPrograms } from '../../../core/settings/trust';
import { invocation, printable } from '../invocation';

interface Entry {
  key: string;
  value: string;
  submodule?: string | undefined;
}

function entriesOf({ checks, scripts, env, links }: VerificationSetup): Entry[] {
  return [
    ...checks.map(({ kind, command, source }) => ({ key: `${kind} (${source})`, value: command })),
    ...scripts.map(({ name, command }) => ({ key: `script ${name}`, value: command })),
    ...Object.entries(env).map(([name, value]) => ({ key: `env ${name}`, value })),
    ...links.map((value) => ({ key: 'linked folder', value })),
  ];
}

function section(title: string, entries: readonly Entry[]): string[] {
  // Quoted, so that a line break in a command cannot pass for another entry.
  const lines = entries.map(({ key, value, submodule }) => {
    const place = submodule ? ` (in the submodule ${JSON.stringify(submodule)})` : '';
    return `  ${key.replaceAll('\n', ' ')} = ${JSON.stringify(value)}${place}`;
  });
  return entries.length > 0 ? [title, ...lines] : [];
}

export function addTrustCommand(program: Command): void {
  program
    .command('trust')
    .description('show and allow the programs that this repository names, and the commands that verify edits')
    .option('--yes', 'allow them without asking')
    .action(async (_options, command: Command) => {
      const { repository, print, confirm } = invocation(command);
      const opened = await repository();
      const trusted = opened.untrusted.map(({ key, value, submodule }) => ({
        key: redactUrls(key),
        value: redactUrls(value),
        submodule,
      }));
      // A mistake in gitmanager.yaml must not keep the repository read-only.
      const setup = await readVerificationSetup(opened).catch((error: Error) => {
        if (trusted.length === 0) throw error;
        process.stderr.write(`${printable(error.message)}\n`);
      });
      const verification = setup?.trusted === false ? entriesOf(setup) : [];
      const list = [
        ...section("This repository's configuration has Git run:", trusted),
        ...section('An edit is verified, in a scratch copy, with:', verification),
      ].join('\n');
      const result = { trusted, verification };
      if (!list) return print(result, () => 'This repository names no program that awaits your trust.');
      await confirm(list, 'Allow these programs?');
      if (setup?.trusted === false) await trustVerification(opened, setup.fingerprint);
      trustPrograms(opened, opened.untrusted);
      print(result, () => `${list}\nAllowed.`);
    });
}
