import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { parseBaseUrl } from '../schemas/providers';
import { Refusal } from '../schemas/refusal';
import { type SettingKey, type Settings, settingKeySchema, settingsSchema } from '../schemas/settings';
import { homeFolder, repositoriesFolder, repositoryFolder } from './home';
import { storedFile } from './stored-file';

// Keys that this release does not know are kept, so that going back a release loses nothing.
const valuesSchema = z
  .record(z.string(), z.unknown())
  .refine((values) => settingsSchema.safeParse(values).success);

/** `undefined` removes a value. */
export type SettingChanges = { [Key in SettingKey]?: unknown };
type Values = Record<string, unknown>;

const fileSchema = z.object({ values: valuesSchema, setAside: z.string().optional() });
const fileName = 'settings.json';
const perRepositoryKey: SettingKey = 'edits.enabled';

export function settingsPath(repository: Repository | null): string {
  return join(repository ? repositoryFolder(repository) : homeFolder(), fileName);
}

/** While `plans.windowOnly` is on, an empty file beside the settings records that too, in case they are damaged. */
function windowOnlyMarkerOf(path: string): string {
  return `${path}.window-only`;
}

function settingsFile(path: string) {
  return storedFile(path, {
    version: 1,
    schema: fileSchema,
    initial: { values: {} },
    // The damaged file may have turned sharing off or `plans.windowOnly` on, so its replacement is as strict.
    afterDamage(text, setAside) {
      const wasWindowOnly = existsSync(windowOnlyMarkerOf(path)) || /windowOnly(?!"\s*:\s*false)/.test(text);
      return {
        values: { 'sharing.content': false, ...(wasWindowOnly && { 'plans.windowOnly': true }) },
        setAside,
      };
    },
  });
}

/** This also runs at each read, since an editor or an earlier release may have written the settings. */
function updateMarker(path: string, values: Values): void {
  const [marker, isOn] = [windowOnlyMarkerOf(path), values['plans.windowOnly'] === true];
  if (isOn === existsSync(marker)) return;
  try {
    if (isOn) writeFileSync(marker, '');
    else rmSync(marker);
  } catch {
    // Settings in a folder that cannot be written are still read.
  }
}

function readStored(path: string) {
  const stored = settingsFile(path).read();
  updateMarker(path, stored.values);
  return stored;
}

function combine({ [perRepositoryKey]: _ignored, ...global }: Values, own: Values): Settings {
  const windowOnly = global['plans.windowOnly'] || own['plans.windowOnly'];
  return settingsSchema.parse({ ...global, ...own, 'plans.windowOnly': windowOnly });
}

/** The settings in force, read afresh: the repository's over the global ones over the defaults. */
export function readSettings(repository: Repository | null): Settings {
  return combine(readOwnSettings(null), repository ? readOwnSettings(repository) : {});
}

/** The settings in force before and after a change, in each place that it would reach. */
export function previewSettings(repository: Repository | null, changes: SettingChanges) {
  checkSettings(repository, changes);
  const changed = (values: Values) =>
    Object.fromEntries(Object.entries({ ...values, ...changes }).filter(([, value]) => value !== undefined));
  const global = readOwnSettings(null);
  if (repository) {
    const own = readOwnSettings(repository);
    return [{ before: combine(global, own), after: combine(global, changed(own)) }];
  }
  const folders = existsSync(repositoriesFolder()) ? readdirSync(repositoriesFolder()) : [];
  const files = folders.map((key) => join(repositoriesFolder(), key, fileName)).filter(existsSync);
  return [{}, ...files.map((path) => readStored(path).values)].map((own) => ({
    before: combine(global, own),
    after: combine(changed(global), own),
  }));
}

/** Throws if damaged settings were set aside, until that file is deleted or a setting is changed. */
export function requireUndamagedSettings(repository: Repository | null): void {
  for (const { setAside } of [null, repository].map(settingsPath).map(readStored)) {
    if (!setAside || !existsSync(setAside)) continue;
    throw new Refusal(
      'invalid_settings',
      msg`Your settings were damaged, and have been set aside as ${setAside}.`,
      msg`Sharing is off, to be safe, and the rest is at its default. Set them again, or fix that file and put it back.`,
    );
  }
}

/** Reads only the values that were set for this repository, or globally for `null`. */
export function readOwnSettings(repository: Repository | null): Partial<Settings> {
  return readStored(settingsPath(repository)).values;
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
  // This check is not in the schema, where it would make a stored file with such a URL count as damaged.
  if (key === 'assistant.baseUrl' && value) parseBaseUrl(String(value));
  const problem = settingsSchema.shape[key].safeParse(value).error?.issues[0];
  if (problem) {
    throw new Refusal(
      'invalid_argument',
      msg`${JSON.stringify(value)} is not a value for ${key}: ${problem.message}.`,
      msg`Correct it and try again.`,
    );
  }
  if (!repository && key === perRepositoryKey && value) {
    throw new Refusal(
      'invalid_argument',
      msg`Edits are turned on for one repository at a time.`,
      msg`Open the repository, and turn them on there.`,
    );
  }
}

function checkSettings(repository: Repository | null, changes: Values): void {
  for (const [key, value] of Object.entries(changes)) checkSetting(repository, parseSettingKey(key), value);
}

/** Sets all of the values or none, for one repository, or globally for `null`. */
export function writeSettings(repository: Repository | null, changes: SettingChanges): void {
  checkSettings(repository, changes);
  const path = settingsPath(repository);
  updateMarker(
    path,
    settingsFile(path).update(({ values }) => ({ values: { ...values, ...changes } })).values,
  );
}

export function writeSetting(repository: Repository | null, key: SettingKey, value: unknown): void {
  writeSettings(repository, { [key]: value });
}
