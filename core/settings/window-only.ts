import type { Repository } from '../git/repository';
import { approvalModeSchema } from '../schemas/edit';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { SettingKey, Settings } from '../schemas/settings';
import { previewSettings, type SettingChanges } from './settings';

type IsHarmless<Key extends SettingKey> = (before: Settings[Key], after: Settings[Key]) => boolean;

const off = (_: boolean, after: boolean) => !after;
const more = (before: number, after: number) => after >= before;
const less = (before: number, after: number) => after <= before;
const unrelatedToSafety = /^(?:appearance|refresh|fetch)\.|^assistant\.(?:model|maxSteps|context\w+)$/;

/** A change to any setting that is not named here, or above, counts as loosening it. */
const isHarmlessChange: { [Key in SettingKey]?: IsHarmless<Key> } = {
  'sharing.content': off,
  'assistant.enabled': off,
  'edits.enabled': off,
  'edits.commitCheckpoints': off,
  'edits.approval': (before, after) =>
    less(approvalModeSchema.options.indexOf(before), approvalModeSchema.options.indexOf(after)),
  'edits.repairRounds': less,
  'edits.timeLimitSeconds': less,
  'journal.maxAgeDays': more,
  'journal.maxSizeMb': more,
  'journal.maxFileMb': more,
};

/** Sharing that is on already still cannot be set to on: that would outlast the window's turning it off globally. */
function loosens<Key extends SettingKey>(key: Key, before: Settings, after: Settings): boolean {
  return !unrelatedToSafety.test(key) && !(isHarmlessChange[key] ?? Object.is)(before[key], after[key]);
}

export function windowOnlyRefusal(cause: Message): Refusal {
  return new Refusal(
    'not_allowed',
    cause,
    msg`Do it in the window. Only there can plans.windowOnly be turned off, in Settings.`,
  );
}

/** A global change is held against every repository that it would reach, from whatever folder it is made. */
export function refuseLoosening(repository: Repository | null, changes: SettingChanges): void {
  for (const { before, after } of previewSettings(repository, changes)) {
    if (!before['plans.windowOnly']) continue;
    const key = (Object.keys(changes) as SettingKey[]).find((one) =>
      one === 'plans.windowOnly' ? changes[one] !== true : loosens(one, before, after),
    );
    if (key) throw windowOnlyRefusal(msg`plans.windowOnly is on, so the command line cannot loosen ${key}.`);
  }
}
