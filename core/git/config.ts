import type { ConfigEntry } from './config-entry';
import { eitherWay } from './reads';
import { splitRecords } from './records';
import { readGit } from './run';

export {
  type ConfigEntry,
  configFlag,
  configList,
  configValue,
  configValues,
  isOff,
  isOn,
} from './config-entry';

/** Reads one record of `config -z`. A key without a value is true. */
export function parseEntry(scope: string, record: string): ConfigEntry {
  const [key = '', ...lines] = record.split('\n');
  return { scope, key, value: lines.length > 0 ? lines.join('\n') : 'true' };
}

/** The user's and the repository's configuration, includes followed, weakest first. */
export const listConfig = eitherWay('listConfig', async (folder, signal) => {
  const { stdout } = await readGit(folder, ['config', '--list', '--show-scope', '--includes', '-z'], {
    signal,
  });
  const records = splitRecords(stdout);
  const entries: ConfigEntry[] = [];
  for (let index = 0; index < records.length; index += 2) {
    entries.push(parseEntry(records[index] ?? '', records[index + 1] ?? ''));
  }
  return entries.filter(({ scope }) => scope !== 'command');
});
