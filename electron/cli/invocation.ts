import { createInterface } from 'node:readline/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Command } from 'commander';
import { whyReadOnly } from '../../core/git/programs/restriction';
import type { Repository } from '../../core/git/repository';
import type { RunOptions } from '../../core/plans/rehearsal';
import { englishJson, msg } from '../../core/schemas/message';
import { hasCode, Refusal } from '../../core/schemas/refusal';
import { readSettings } from '../../core/settings/settings';
import { openRepository } from '../../core/settings/trust';

interface GlobalOptions {
  repo?: string[];
  json?: boolean;
  yes?: boolean;
}

/** Keeps a commit message or a model's answer from driving the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => (control === '\r' ? '' : '\uFFFD'));
}

/** No command should meet half of an edit. One that cannot be taken back unasked waits for `recover`. */
async function openWhole(path: string): Promise<Repository> {
  const repository = await openRepository(path);
  const restriction = whyReadOnly(repository);
  if (restriction)
    process.stderr.write(printable(`gitmanager: read-only. ${restriction.message} ${restriction.hint}\n`));
  if (readSettings(repository)['edits.enabled']) {
    await (await import('../../core/edits/recovery')).recoverEdits(repository).catch(() => {});
  }
  return repository;
}

/** Turns Ctrl+C, or a closed terminal, into a cancellation, so that the programs that a command started end with it. */
function interrupted(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => controller.abort());
  return controller.signal;
}

/** What every command shares: `--repo`, `--json` and `--yes`. */
export function invocation(command: Command) {
  const { repo, json = false, yes = false } = command.optsWithGlobals<GlobalOptions>();
  const repository = (): Promise<Repository> => openWhole(repo?.at(-1) ?? '.');
  return {
    json,
    repositoryPaths: repo ?? ['.'],
    repository,

    /** `null` when none was named and the current folder is in none. */
    repositoryIfAny: (): Promise<Repository | null> =>
      repository().catch((error) =>
        !repo && hasCode(error, 'not_a_repository') ? null : Promise.reject(error),
      ),

    interrupted,

    /** For a write. This process outlives a signal, so that it can stop Git and put everything back. */
    runOptions: (): RunOptions => ({
      signal: interrupted(),
      keepsTerminal: true,
      onProgress: (text) =>
        process.stderr.write(printable(stripVTControlCharacters(text).replaceAll('\r', '\n'))),
    }),

    /** Prints a result: as JSON with `--json`, and otherwise as text for a person. */
    print(result: unknown, text: () => string): void {
      process.stdout.write(`${json ? englishJson(result, 2) : printable(text())}\n`);
    },

    /** Reports a failure and sets the exit status. With `--json`, what was done before it is printed too. */
    fail(error: unknown, partial: object = {}): void {
      const refusal = Refusal.from(error);
      if (json) process.stdout.write(`${englishJson({ error: refusal, ...partial }, 2)}\n`);
      const lines = [refusal.output, `gitmanager: ${refusal.message}`, refusal.hint].filter(Boolean);
      process.stderr.write(`${printable(lines.join('\n'))}\n`);
      process.exitCode = 1;
    },

    /** Shows what is about to happen, and refuses unless a person at a terminal, or `--yes`, agrees. */
    async confirm(details: string, question: string): Promise<void> {
      if (yes) return;
      process.stderr.write(`${printable(details)}\n\n`);
      if (!process.stdin.isTTY) {
        throw new Refusal(
          'not_allowed',
          msg`There is no terminal to ask on.`,
          msg`Run it in one, or add --yes.`,
        );
      }
      const terminal = createInterface({ input: process.stdin, output: process.stderr });
      const answer = await terminal.question(`${question} [y/N] `).finally(() => terminal.close());
      if (!/^y(?:es)?$/i.test(answer.trim())) {
        throw new Refusal('cancelled', msg`Nothing was changed.`, msg`Answer y to go ahead.`);
      }
    },
  };
}
