import { readAttributes } from '../git/commands/check-attr';
import { configValue } from '../git/formats/config-entry';
import type { RepositoryContext } from '../journal/repository-state';
import { type Message, msg } from '../schemas/message';
import type { Rehearsal } from './rehearsal';

/** Lists the configured merge drivers that apply to a file which this plan writes. */
async function driversInUse(
  { repository, state, signal }: RepositoryContext,
  rehearsal: Rehearsal,
): Promise<string[]> {
  const { setsAside, writes = [], simulated } = rehearsal;
  const drivers = [
    ...new Set(state.config.flatMap(({ key }) => /^merge\.(.+)\.driver$/.exec(key)?.[1] ?? [])),
  ];
  const paths = [...writes, ...(simulated?.conflict?.paths ?? [])];
  if (!setsAside || drivers.length === 0 || paths.length === 0) return [];
  // If the plan changes `.gitattributes`, any driver may apply.
  if (paths.some((path) => path.endsWith('.gitattributes'))) return drivers;
  const attributes = await readAttributes(repository, ['merge'], paths, { signal });
  const asked = paths.map(
    (path) => attributes.get(path)?.merge ?? configValue(state.config, 'merge.default'),
  );
  return [...new Set(drivers).intersection(new Set(asked))];
}

/** Says that merge drivers may make the result differ from the rehearsal, if any apply. */
export async function noteMergeDrivers(context: RepositoryContext, rehearsal: Rehearsal): Promise<Message[]> {
  const names = (await driversInUse(context, rehearsal)).join(', ');
  if (!names) return [];
  return [
    context.repository.untrusted.some(({ key }) => key.startsWith('merge.'))
      ? msg`Merge drivers that you have not trusted were not run, so their files show as conflicts: ${names}.`
      : msg`These merge drivers may give another result when the plan runs: ${names}.`,
  ];
}
