import type { FoundProgram } from '../../schemas/git';
import { type ConfigEntry, configValue, isFromRepository, isOn } from '../formats/config-entry';
import { hookEventsFor } from './hook-events';

interface ProgramSetting {
  key: RegExp;
  kind?: FoundProgram['kind'];
  isRunBy(command: string, config: readonly ConfigEntry[]): boolean;
  /** Without this, any value but an empty one names a program. */
  namesProgram?(value: string): boolean;
}

/** Git looks for a strategy that it does not have as a program or an alias called `merge-NAME`. */
export function isCustomStrategy(names: string): boolean {
  return names.split(' ').some((name) => !/^(?:ort|recursive|resolve|octopus|ours|subtree|)$/.test(name));
}

function choosesCustomStrategy(options: string): boolean {
  const unquoted = options.replace(/["'\\]/g, '');
  const chosen = [...unquoted.matchAll(/(?:^|\s)(?:--strategy(?:=|\s+)|-[nqve]*s\s*)(\S+)/g)];
  return chosen.some(([, name = '']) => unquoted !== options || isCustomStrategy(name));
}

/** An archive can hold the repository that it pushes to, whose own hooks then run on this computer. */
function isRelativePath(address: string): boolean {
  return !/^(?:[/\\~]|[^/\\]+:)/.test(address);
}

const makesCommits = (command: string) => command === 'am' || hookEventsFor(command).includes('post-commit');
const pushes = (command: string) => command === 'push';

/**
 * The settings that name a program which only a write runs. Those that a read or a fetch runs are in
 * read-settings.ts.
 */
const settings: readonly ProgramSetting[] = [
  {
    key: /^gpg\.(?:(?:.*\.)?program|ssh\.defaultkeycommand)$/s,
    kind: 'signing',
    // It also runs with signing off: merging a signed tag verifies it, and a stopped rebase may ask to sign.
    isRunBy: (command, config) =>
      makesCommits(command) ||
      command === 'tag' ||
      (pushes(command) && isOn(configValue(config, 'push.gpgsign'))),
  },
  {
    key: /^gc\.recentobjectshook$/,
    kind: 'hook',
    isRunBy: (command) => hookEventsFor(command).includes('pre-auto-gc'),
  },
  { key: /^trailer\..*\.(?:cmd|command)$/s, isRunBy: makesCommits },
  {
    key: /^submodule\..*\.update$/s,
    isRunBy: (command) => command === 'submodule',
    namesProgram: (value) => value.startsWith('!'),
  },
  { key: /^pull\.(?:twohead|octopus)$/, isRunBy: makesCommits, namesProgram: isCustomStrategy },
  {
    key: /^branch\..*\.mergeoptions$/s,
    isRunBy: (command) => command === 'merge' || command === 'rebase',
    namesProgram: choosesCustomStrategy,
  },
  { key: /^remote\..*\.(?:url|pushurl)$/s, isRunBy: pushes, namesProgram: isRelativePath },
  { key: /^url\.(?![/\\~]|[^/\\]+:).*\.(?:push)?insteadof$/s, isRunBy: pushes },
];

const defaultSigningPrograms: Record<string, string> = { openpgp: 'gpg', x509: 'gpgsm', ssh: 'ssh-keygen' };

/** The program that signs commits, if signing is on and the repository has not chosen one itself. */
function usersSigningProgram(config: readonly ConfigEntry[]): FoundProgram[] {
  if (!isOn(configValue(config, 'commit.gpgsign'))) return [];
  const format = configValue(config, 'gpg.format') ?? 'openpgp';
  const key = format === 'openpgp' ? 'gpg.program' : `gpg.${format}.program`;
  const entry = config.findLast((one) => one.key === key || one.key === `gpg.${format}.program`);
  if (entry && isFromRepository(entry)) return [];
  return [
    { kind: 'signing', key, value: entry?.value ?? defaultSigningPrograms[format] ?? format, isUsers: true },
  ];
}

/** The programs, besides the hooks of events, that the configuration may have these commands run. */
export function listProgramSettings(
  config: readonly ConfigEntry[],
  commands: readonly string[],
): FoundProgram[] {
  const named = settings
    .filter(({ isRunBy }) => commands.some((command) => isRunBy(command, config)))
    .flatMap(({ key, kind = 'other', namesProgram }) =>
      config
        .filter((entry) => key.test(entry.key) && entry.value !== '' && (namesProgram?.(entry.value) ?? true))
        .filter((entry) => kind === 'hook' || isFromRepository(entry))
        .map((entry) => ({ kind, key: entry.key, value: entry.value, isUsers: !isFromRepository(entry) })),
    );
  return commands.some(makesCommits) ? [...named, ...usersSigningProgram(config)] : named;
}
