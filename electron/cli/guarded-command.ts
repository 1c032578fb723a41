import { Command } from 'commander';
import type { Effect } from '../../core/schemas/effect';

/** A command that declares its effect to the guard. Each subcommand declares its own. */
export class GuardedCommand extends Command {
  #effect: Effect | ((command: Command) => Effect) | undefined;

  override createCommand(name?: string): GuardedCommand {
    return new GuardedCommand(name);
  }

  /** Pass a function for a command whose effect depends on its arguments. */
  effect(effect: Effect | ((command: Command) => Effect)): this {
    this.#effect = effect;
    return this;
  }

  static effectOf(command: Command): Effect | undefined {
    const effect = #effect in command ? command.#effect : undefined;
    return typeof effect === 'function' ? effect(command) : effect;
  }
}

/** Runs before every command, so that nothing is shown or asked for one that would be refused. */
export async function guardCommand(_program: Command, command: Command): Promise<void> {
  const effect = GuardedCommand.effectOf(command);
  const { guard, isAlwaysAllowed } = await import('../../core/settings/guard');
  if (isAlwaysAllowed(effect)) return;
  const { invocation } = await import('./invocation');
  guard(effect, 'command', await invocation(command).repositoryIfAny());
}
