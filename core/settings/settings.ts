import { join } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { parseBaseUrl } from '../schemas/providers';
import { Refusal } from '../schemas/refusal';
import { type SettingKey, type Settings, settingKeySchema, settingsSchema } from '../schemas/settings';
import { homeFolder, repositoryFolder } from './home';
import { type StoredFormat, storedFile } from './stored-file';

// Keys that this release does not know are kept, so that going back a release loses nothing.
const valuesSchema = z
  .record(z.string(), z.unknown())
  .refine((values) => settingsSchema.safeParse(values).success);

const format: StoredFormat<{ values: Record<string, unknown> }> = {
  version: 1,
  schema: z.object({ values: valuesSchema }),
  initial: { values: {} },
  // The damaged file may have been the one that kept content private.
  afterDamage: { values: { 'sharing.content': false } },
};

const perRepository: SettingKey = 'edits.enabled';

export function settingsPath(repository: Repository | null): string {
  return join(repository ? repositoryFolder(repository) : homeFolder(), 'settings.json');
}

function settingsFile(repository: Repository | null) {
  return storedFile(settingsPath(repository), format);
}

/** The settings in force, read afresh: the repository's over the global ones over the defaults. */
export function readSettings(repository: Repository | null): Settings {
  const own = repository ? settingsFile(repository).read().values : {};
  const { [perRepository]: _ignored, ...global } = settingsFile(null).read().values;
  return settingsSchema.parse({ ...global, ...own });
}

/** Only what was set for this repository, or globally for `null`. */
export function readOwnSettings(repository: Repository | null): Partial<Settings> {
  return settingsFile(repository).read().values;
}

export function parseSettingKey(key: string): SettingKey {
  const parsed = settingKeySchema.safeParse(key);
  if (parsed.success) return parsed.data;
  const known = settingKeySchema.options.join(', ');
  throw new Refusal(
    'invalid_argument',
    msg`There is no setting named ${key}.`,
    msg`The settings are: ${known}.`,
  );
}

function checkSetting(repository: Repository | null, key: SettingKey, value: unknown): void {
  // Not in the schema, by which a stored file that holds such a URL would count as damaged.
  if (key === 'assistant.baseUrl' && value) parseBaseUrl(String(value));
  const problem = settingsSchema.shape[key].safeParse(value).error?.issues[0];
  if (problem) {
    throw new Refusal(
      'invalid_argument',
      msg`${JSON.stringify(value)} is not a value for ${key}: ${problem.message}.`,
      msg`Correct it and try again.`,
    );
  }
  if (!repository && key === perRepository && value) {
    throw new Refusal(
      'invalid_argument',
      msg`Edits are turned on for one repository at a time.`,
      msg`Open the repository, and turn them on there.`,
    );
  }
}

/** Sets all of the values or none, for one repository, or globally for `null`. `undefined` removes one. */
export function writeSettings(
  repository: Repository | null,
  changes: { [Key in SettingKey]?: unknown },
): void {
  for (const [key, value] of Object.entries(changes)) checkSetting(repository, parseSettingKey(key), value);
  settingsFile(repository).update(({ values }) => ({ values: { ...values, ...changes } }));
}

export function writeSetting(repository: Repository | null, key: SettingKey, value: unknown): void {
  writeSettings(repository, { [key]: value });
}
