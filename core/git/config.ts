import type { ConfiguredProgram } from '../schemas/git';
import { splitRecords } from './records';
import type { GitFolder } from './repository';
import { readGit } from './run';

export interface ConfigEntry {
  scope: string;
  /** With its section and name in lower case, as Git gives it. */
  key: string;
  value: string;
}

const programKeys: [RegExp, ConfiguredProgram['runsOn']][] = [
  [/^(?:core\.fsmonitor|filter\..*\.(?:clean|smudge|process)|merge\..*\.driver)$/s, 'read'],
  [/^core\.(?:sshcommand|gitproxy|askpass|alternaterefscommand)$/, 'network'],
  [
    /^(?:credential\.(?:.*\.)?helper|remote\..*\.(?:uploadpack|receivepack|vcs)|protocol\.(?:.*\.)?allow)$/s,
    'network',
  ],
];
const notAProgram = /^(?:|true|false|yes|no|on|off|0|1|never)$/i;
const stockLfs = /^git-lfs (?:filter-process(?: --skip)?|(?:clean|smudge(?: --skip)?) (?:-- )?%f)$/;

/** The user's and the repository's configuration, includes followed, weakest first. */
export async function listConfig(folder: GitFolder, signal?: AbortSignal): Promise<ConfigEntry[]> {
  const { stdout } = await readGit(folder, ['config', '--list', '--show-scope', '--includes', '-z'], {
    signal,
  });
  const records = splitRecords(stdout);
  const entries: ConfigEntry[] = [];
  for (let index = 0; index < records.length; index += 2) {
    const [key = '', ...lines] = (records[index + 1] ?? '').split('\n');
    entries.push({ scope: records[index] ?? '', key, value: lines.length > 0 ? lines.join('\n') : 'true' });
  }
  return entries.filter(({ scope }) => scope !== 'command');
}

export function configValue(entries: readonly ConfigEntry[], key: string): string | undefined {
  return entries.findLast((entry) => entry.key === key)?.value;
}

/** The programs that the repository's own configuration would have Git run. */
export async function listConfiguredPrograms(folder: GitFolder): Promise<ConfiguredProgram[]> {
  return (await listConfig(folder)).flatMap(({ scope, key, value }) => {
    const runsOn = programKeys.find(([pattern]) => pattern.test(key))?.[1];
    const isOwn = scope === 'local' || scope === 'worktree';
    return runsOn && isOwn && !notAProgram.test(value) && !stockLfs.test(value)
      ? [{ key, value, runsOn }]
      : [];
  });
}
