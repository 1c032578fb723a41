import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { withBreaks } from '../../../core/breaks/check';
import type { Repository } from '../../../core/git/repository';
import { approvePlan } from '../../../core/plans/approve';
import { getPlan } from '../../../core/plans/queue';
import { Refusal } from '../../../core/schemas/refusal';
import { whyRefused } from '../../../core/settings/guard';
import { refreshTrust } from '../../../core/settings/trust';
import { invocation } from '../invocation';
import { cardText, outcomeText } from '../plan-text';
import { isAgreed, printNote, printRefusal, wasToldToEnd } from '../terminal';

/** Checks whether a person is typing and reading, so that `ask` should wait for another question. */
export function takesFollowUps(command: Command): boolean {
  const { once, markdown, json } = command.optsWithGlobals<Record<string, boolean | undefined>>();
  const isTerminal = process.stdin.isTTY && process.stdout.isTTY;
  return command.name() === 'ask' && Boolean(isTerminal) && !once && !markdown && !json;
}

/**
 * Reads the next question, which is empty if the person has finished. `history` holds the earlier ones for the Up
 * arrow, newest first.
 */
export function readFollowUp(history: string[], signal: AbortSignal): Promise<string> {
  if (wasToldToEnd()) return Promise.resolve('');
  printNote(history.length === 1 ? '\nAsk a follow-up, or press Enter to finish.' : '');
  const streams = { input: process.stdin, output: process.stderr };
  const terminal = createInterface({ ...streams, history: [...history], signal });
  const lines: string[] = [];
  // The lines of a paste arrive together, and are one question.
  terminal.on('line', (line) => {
    lines.push(line);
    setImmediate(() => {
      lines.push(terminal.line);
      if (terminal.line) printNote('');
      terminal.close();
    });
  });
  terminal.on('SIGINT', () => terminal.close());
  terminal.prompt();
  const question = () =>
    lines
      .join('\n')
      .trim()
      .replace(/^\/?(?:exit|quit)$/i, '');
  return new Promise((resolve) => terminal.on('close', () => resolve(question())));
}

/** Shows the card of each Git plan that is waiting, and runs it if the person agrees. Otherwise it stays queued. */
export async function offerPlans(
  opened: Repository,
  ids: readonly string[],
  command: Command,
): Promise<void> {
  const { runOptions, cancelOnSignal } = invocation(command);
  for (const id of ids) {
    try {
      const repository = await refreshTrust(opened);
      if (wasToldToEnd() || whyRefused('approve', 'command', repository)) return;
      const signal = cancelOnSignal();
      const plan = await getPlan(repository, id, signal);
      if (plan.state !== 'pending' || plan.operation.kind === 'edit') continue;
      const card = cardText(await withBreaks(repository, plan, { shared: false, signal }));
      if (await isAgreed(`\n${card}`, 'Run this plan?', signal))
        printNote(outcomeText(await approvePlan(repository, id, { version: plan.version, ...runOptions() })));
    } catch (error) {
      printRefusal(Refusal.from(error));
    }
  }
}
