import type { Command } from 'commander';
import { type SettingKey, settingsSchema } from '../../../core/schemas/settings';
import { parseSettingKey, readSettings, writeSettings } from '../../../core/settings/settings';
import { refuseLoosening } from '../../../core/settings/window-only';
import type { GuardedCommand } from '../guarded-command';
import { invocation } from '../invocation';

interface Scope {
  global?: boolean;
}

/** What does not read as the setting's own type stays text, which the setting then refuses. */
function parseValue(key: SettingKey, text: string): unknown {
  const type = typeof settingsSchema.parse({})[key];
  if (type === 'number' && /^-?\d+$/.test(text)) return Number(text);
  if (type === 'boolean' && /^(?:true|on|yes)$/i.test(text)) return true;
  if (type === 'boolean' && /^(?:false|off|no)$/i.test(text)) return false;
  return text;
}

async function get(name: string | undefined, scope: Scope, command: Command): Promise<void> {
  const { repositoryIfAny, print } = invocation(command);
  const key = name === undefined ? undefined : parseSettingKey(name);
  const settings = readSettings(scope.global ? null : await repositoryIfAny());
  if (key) return print({ key, value: settings[key] }, () => String(settings[key]));
  print(settings, () =>
    Object.entries(settings)
      .map((entry) => entry.join(' = '))
      .join('\n'),
  );
}

async function set(name: string, text: string | undefined, scope: Scope, command: Command): Promise<void> {
  const { repository, print } = invocation(command);
  const key = parseSettingKey(name);
  const owner = scope.global ? null : await repository();
  const changes = { [key]: text === undefined ? undefined : parseValue(key, text) };
  refuseLoosening(owner, changes);
  writeSettings(owner, changes);
  const value = readSettings(owner)[key];
  print({ key, value }, () => `${key} = ${value}`);
}

export function addConfigCommands(program: GuardedCommand): void {
  const config = program.command('config').description('read or change settings');
  const subcommand = (usage: string, description: string) =>
    config
      .command(usage)
      .description(description)
      .option('--global', 'for every repository, not only this one');
  subcommand('get [key]', 'print the value in force, or every setting').effect('read').action(get);
  subcommand('set <key> <value>', 'change a setting').effect('app').action(set);
  subcommand('unset <key>', 'go back to the global value, or to the default')
    .effect('app')
    .action((name: string, scope: Scope, command: Command) => set(name, undefined, scope, command));
}
