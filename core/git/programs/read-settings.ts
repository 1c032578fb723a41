import type { ConfiguredProgram } from '../../schemas/git';
import type { ConfigEntry } from '../formats/config-entry';

interface ProgramKind {
  key: RegExp;
  runsOn: ConfiguredProgram['runsOn'];
  /** The values, besides an empty one, that name no program of the repository's choosing. */
  harmless?: RegExp;
  /** The configuration that keeps Git, and Git LFS, from running it. */
  off?(key: string): Record<string, string>;
}

function filterOff(filter: string): Record<string, string> {
  const commands = ['clean', 'smudge', 'process'].map((name) => [`${filter}.${name}`, '']);
  return { ...Object.fromEntries(commands), [`${filter}.required`]: 'false' };
}

const kinds: readonly ProgramKind[] = [
  {
    key: /^core\.fsmonitor$/,
    runsOn: 'read',
    harmless: /^(?:true|false|yes|no|on|off|0|1)$/i,
    off: (key) => ({ [key]: 'false' }),
  },
  {
    key: /^filter\..*\.(?:clean|smudge|process)$/s,
    runsOn: 'read',
    harmless: /^git-lfs (?:filter-process(?: --skip)?|(?:clean|smudge(?: --skip)?) (?:-- )?%f)$/,
    off: (key) => filterOff(key.slice(0, key.lastIndexOf('.'))),
  },
  // Stock Git LFS runs these in its turn.
  { key: /^lfs\.extension\..*\.(?:clean|smudge)$/is, runsOn: 'read', off: () => filterOff('filter.lfs') },
  {
    key: /^merge\..*\.driver$/s,
    runsOn: 'read',
    harmless: /^(?:true|false)$/,
    off: (key) => ({ [key]: 'exit 1' }),
  },
  // Every read of a diff turns these off, even once they are trusted.
  { key: /^diff\.(?:external|.*\.(?:textconv|command))$/s, runsOn: 'read' },
  // Git LFS downloads in the middle of a checkout, whatever protocols Git itself is allowed.
  { key: /^core\.(?:sshcommand|askpass)$/, runsOn: 'network', off: (key) => ({ [key]: 'false' }) },
  { key: /^lfs\.customtransfer\..*\.path$/is, runsOn: 'network', off: (key) => ({ [key]: 'false' }) },
  { key: /^credential\.(?:.*\.)?helper$/s, runsOn: 'network', off: (key) => ({ [key]: '' }) },
  {
    key: /^(?:core\.(?:gitproxy|alternaterefscommand)|remote\..*\.(?:uploadpack|receivepack|vcs))$/s,
    runsOn: 'network',
  },
  { key: /^protocol\.(?:.*\.)?allow$/s, runsOn: 'network', harmless: /^never$/i },
];

function kindOf(key: string): ProgramKind | undefined {
  return kinds.find((kind) => kind.key.test(key));
}

/** The programs among these settings that a read or a fetch could run. */
export function findConfiguredPrograms(entries: readonly ConfigEntry[]): ConfiguredProgram[] {
  return entries.flatMap(({ key, value }) => {
    const kind = kindOf(key);
    return kind && value !== '' && !kind.harmless?.test(value) ? [{ key, value, runsOn: kind.runsOn }] : [];
  });
}

/**
 * The configuration that keeps these programs from running. Git hands it on to the Git that it starts in a
 * submodule.
 */
export function configToDisable(programs: readonly ConfiguredProgram[]): Record<string, string> {
  return Object.assign({}, ...programs.map(({ key }) => kindOf(key)?.off?.(key)));
}
