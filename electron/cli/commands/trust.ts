import type { Command } from 'commander';
import { readVerificationSetup, trustVerification } from '../../../core/edits/verify/setup';
import { redactUrls } from '../../../core/git/formats/url';
import { listUnseenPrograms } from '../../../core/git/programs/require-seen';
import type { WriteProgram } from '../../../core/schemas/git';
import type { VerificationSetup } from '../../../core/schemas/verification';
import { markSeen, trustPrograms } from '../../../core/settings/trust';
import type { GuardedCommand } from '../guarded-command';
import { invocation } from '../invocation';
import { printNote } from '../terminal';

interface ListedProgram {
  key: string;
  value: string;
  submodule?: string | undefined;
}

function listProgram({
  key,
  value,
  submodule,
  events,
}: ListedProgram & Pick<WriteProgram, 'events'>): ListedProgram {
  return {
    key: redactUrls(events ? `${key} (${events.join(', ')})` : key),
    value: redactUrls(value),
    submodule,
  };
}

function listVerification({ checks, scripts, env, links }: VerificationSetup): ListedProgram[] {
  return [
    ...checks.map(({ kind, command, source }) => ({ key: `${kind} (${source})`, value: command })),
    ...scripts.map(({ name, command }) => ({ key: `script ${name}`, value: command })),
    ...Object.entries(env).map(([name, value]) => ({ key: `env ${name}`, value })),
    ...links.map((value) => ({ key: 'linked folder', value })),
  ];
}

function section(title: string, entries: readonly ListedProgram[]): string[] {
  // Quoted, so that a line break in a command cannot pass for another entry.
  const lines = entries.map(({ key, value, submodule }) => {
    const place = submodule ? ` (in the submodule ${JSON.stringify(submodule)})` : '';
    return `  ${key.replaceAll('\n', ' ')} = ${JSON.stringify(value)}${place}`;
  });
  return entries.length > 0 ? [title, ...lines] : [];
}

export function addTrustCommand(program: GuardedCommand): void {
  program
    .command('trust')
    .effect('trust')
    .description("show and allow this repository's hooks and programs, and the commands that verify edits")
    .option('--yes', 'allow them without asking')
    .action(async (_options, command: Command) => {
      const { repository, print, confirm } = invocation(command);
      const opened = await repository();
      const unseen = listUnseenPrograms(opened);
      const [configured, hooks] = [opened.untrusted.map(listProgram), unseen.map(listProgram)];
      const trusted = [...configured, ...hooks];
      // A mistake in gitmanager.yaml must not keep the repository read-only.
      const setup = await readVerificationSetup(opened).catch((error: Error) => {
        if (trusted.length === 0) throw error;
        printNote(error.message);
      });
      const verification = setup?.trusted === false ? listVerification(setup) : [];
      const list = [
        ...section("This repository's configuration has Git run:", configured),
        ...section('When this repository is changed, Git may run:', hooks),
        ...section('An edit is verified, in a scratch copy, with:', verification),
      ].join('\n');
      const result = { trusted, verification };
      if (!list) return print(result, () => 'This repository names no program that awaits your trust.');
      await confirm(list, 'Allow these programs?');
      if (setup?.trusted === false) await trustVerification(opened, setup.fingerprint);
      trustPrograms(opened, opened.untrusted);
      markSeen(unseen);
      print(result, () => `${list}\nAllowed.`);
    });
}
