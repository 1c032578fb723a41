import type { ConfigEntry } from '../formats/config-entry';
import { parseEntry } from '../formats/config-entry';
import { splitRecords } from '../formats/records';
import { withLibraryFallback } from '../library-fallback';
import { readGit } from '../run';

/** The user's and the repository's configuration, includes followed, weakest first. */
export const listConfig = withLibraryFallback('listConfig', async (folder, signal) => {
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
