import { eitherWay } from './reads';
import { splitRecords } from './records';
import { readGit } from './run';

export interface ConfigEntry {
  scope: string;
  /** With its section and name in lower case, as Git gives it. */
  key: string;
  value: string;
}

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

export function configValue(entries: readonly ConfigEntry[], key: string): string | undefined {
  return entries.findLast((entry) => entry.key === key)?.value;
}

/** Whether Git reads a value as false. */
export function isOff(value: string | undefined): boolean {
  return /^(?:false|no|off|0)$/i.test(value ?? '');
}
