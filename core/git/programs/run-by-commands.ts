import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { FoundProgram, WriteProgram } from '../../schemas/git';
import { type ConfigEntry, isConditional } from '../formats/config-entry';
import type { ConfiguredCheckout, GitFolder, Repository } from '../repository';
import { listConfiguredHooks } from './configured-hooks';
import { hookEventsFor, patchEvents, submoduleEvents } from './hook-events';
import { listHookFiles, listTrackableHookFolders } from './hook-files';
import { listStoppedPrograms, resumingCommands } from './sequencer';
import { listProgramSettings } from './write-settings';

/** The commands that can check out a hook and run it straight afterwards. */
const checkoutCommands = [
  ...resumingCommands,
  'merge',
  'switch',
  'checkout',
  'reset',
  'bisect',
  'stash',
  'worktree',
  'submodule',
];

interface ProgramOptions {
  /** The repository's configuration, if it has been read since the repository was opened. */
  config?: readonly ConfigEntry[] | undefined;
  /** The working files that the commands will write, where that is known. */
  writes?: readonly string[] | undefined;
}

function trackableHooks(
  checkout: ConfiguredCheckout,
  events: string[],
  writes: readonly string[],
): FoundProgram[] {
  return listTrackableHookFolders(checkout).flatMap((folder) => [
    { kind: 'hook', key: 'core.hooksPath', value: folder || '.', isUsers: false } as const,
    ...events
      .map((event) => ({ event, path: posix.join(folder, event) }))
      .filter(({ path }) => writes.includes(path))
      .map(({ event, path }) => ({ kind: 'incoming', key: event, value: path, isUsers: false }) as const),
  ]);
}

function listCheckoutPrograms(
  checkout: ConfiguredCheckout,
  commands: readonly string[],
  writes: readonly string[],
) {
  const isSubmodule = checkout.path !== '';
  const has = (names: readonly string[]) => commands.some((command) => names.includes(command));
  const appliesPatches = has(['rebase']) && existsSync(join(checkout.gitDir, 'rebase-apply'));
  const events = [
    ...new Set([...commands.flatMap(hookEventsFor), ...(appliesPatches ? patchEvents : [])]),
  ].filter((event) => !isSubmodule || submoduleEvents.includes(event));
  return [
    ...listHookFiles(checkout, events),
    ...listConfiguredHooks(checkout.config, events),
    ...(has(checkoutCommands) ? trackableHooks(checkout, events, isSubmodule ? [] : writes) : []),
    ...listProgramSettings(checkout.config, commands).filter(({ kind }) => !isSubmodule || kind === 'hook'),
    ...(!isSubmodule && has(resumingCommands) ? listStoppedPrograms(checkout) : []),
  ];
}

/** Every hook and program that these Git commands, such as `merge`, may run, whether or not it has been seen. */
export function programsRunBy(
  { checkouts = [] }: GitFolder,
  commands: readonly string[],
  { config, writes = [] }: ProgramOptions = {},
): WriteProgram[] {
  const programs = new Map<string, WriteProgram>();
  for (const known of checkouts) {
    const isFresh = config && known.path === '';
    const checkout = isFresh
      ? { ...known, config: [...config, ...known.config.filter(isConditional)] }
      : known;
    for (const { content, ...program } of listCheckoutPrograms(checkout, commands, writes)) {
      const identity = [checkout.commonDir, program.kind, program.key, content ?? program.value];
      const fingerprint = hash('sha256', JSON.stringify(identity));
      programs.set(fingerprint, { ...program, fingerprint, ...(known.path && { submodule: known.path }) });
    }
  }
  return [...programs.values()];
}

/** Every hook and program that any command could run here. */
export function listPossiblePrograms(folder: GitFolder, config?: readonly ConfigEntry[]): WriteProgram[] {
  return programsRunBy(folder, ['rebase', 'merge', 'push', 'submodule'], { config });
}

/**
 * The names of the hooks, and of any other program that could write files, that these Git commands may run. The
 * hooks of stock Git LFS are left out.
 */
export function hooksRunBy(
  repository: Repository,
  config: readonly ConfigEntry[],
  commands: readonly string[],
): string[] {
  const programs = programsRunBy(repository, commands, { config }).filter(({ kind }) => kind !== 'signing');
  return [...new Set(programs.flatMap(({ key, events = [key] }) => events))];
}
