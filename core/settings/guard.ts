import { requireProgramsSeen, UnseenPrograms } from '../git/programs/require-seen';
import { whyOffline, whyReadOnly } from '../git/programs/restriction';
import { programsRunBy } from '../git/programs/run-by-commands';
import type { Repository } from '../git/repository';
import type { Effect } from '../schemas/effect';
import type { WriteProgram } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { readSettings } from './settings';
import { markSeen } from './trust';
import { windowOnlyRefusal } from './window-only';

/** Who is asking. `tool` means a model, an MCP client or a script that calls a tool, in any host. */
export type Caller = 'window' | 'command' | 'tool';

/** Whether an effect is allowed everywhere, so that a host need not open the repository to ask. */
export function isAlwaysAllowed(effect: Effect | undefined): boolean {
  return effect === 'read' || effect === 'propose' || effect === 'app';
}

/**
 * The reason why a caller may not do something here, if there is one. An undeclared effect gets the strictest
 * checks.
 */
export function whyRefused(
  effect: Effect | undefined,
  caller: Caller,
  repository: Repository | null,
): Refusal | undefined {
  if (caller === 'tool' && effect !== 'read' && effect !== 'propose') {
    return new Refusal('not_allowed', msg`A tool can only read and propose.`, msg`Ask the user to do it.`);
  }
  if (isAlwaysAllowed(effect)) return undefined;
  if ((caller !== 'window' || !effect) && readSettings(repository)['plans.windowOnly'])
    return windowOnlyRefusal(
      msg`plans.windowOnly is on, so the command line cannot approve, undo or trust anything.`,
    );
  // Trusting is the way out of restricted mode.
  if (!repository || effect === 'trust') return undefined;
  return whyReadOnly(repository) ?? (effect === 'network' || !effect ? whyOffline(repository) : undefined);
}

/** Throws if the caller may not do this. It runs before every IPC channel, tool and command. */
export function guard(effect: Effect | undefined, caller: Caller, repository: Repository | null): void {
  const refusal = whyRefused(effect, caller, repository);
  if (refusal) throw refusal;
  // Git is never started with a hook that is unseen. The hooks of the index and of refs are checked here too, since
  // they can come up at any step of a write, and the question should not find it half done.
  if (effect === 'write' && repository) requireProgramsSeen(repository, programsRunBy(repository, ['reset']));
}

/** Runs `work`. If it needs hooks that the user has not seen, `ask` shows them, and on a yes `work` is run again. */
export async function askingAboutHooks<T>(
  work: () => T | Promise<T>,
  ask: (programs: readonly WriteProgram[]) => Promise<boolean>,
): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof UnseenPrograms)) throw error;
      if (!(await ask(error.programs)))
        throw new Refusal('cancelled', msg`Cancelled.`, msg`Start it again when you are ready.`);
      markSeen(error.programs);
    }
  }
}
