import type { Command } from 'commander';
import { refuseIfWindowOnly } from '../../core/settings/window-only';
import { invocation } from './invocation';

const always = () => true;

/** The commands that approve, undo or trust, each with the case in which it does. */
const deciding: Record<string, (command: Command) => boolean> = {
  'plan approve': always,
  'plan continue': always,
  'plan skip': always,
  'plan abort': always,
  'plan go-back': always,
  undo: always,
  redo: always,
  'go-back': always,
  recover: ({ args }) => args.length > 0,
  'journal take': (command) => !command.opts().print,
  'journal forget': always,
  trust: always,
};

function fullName(command: Command): string {
  return command.parent?.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}

/** Runs before every command, so that nothing is shown or asked for one that would be refused. */
export async function enforceWindowOnly(_program: Command, command: Command): Promise<void> {
  if (deciding[fullName(command)]?.(command)) refuseIfWindowOnly(await invocation(command).repository());
}
