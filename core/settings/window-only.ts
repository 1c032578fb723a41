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

/**
 * Setting sharing to on counts even if it is on already, since the value would then survive turning it off
 * globally.
 */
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

/**
 * Refuses a change that loosens a setting under `plans.windowOnly`. A global change is checked for every
 * repository that it affects.
 */
export function refuseLoosening(repository: Repository | null, changes: SettingChanges): void {
  for (const { before, after } of previewSettings(repository, changes)) {
    if (!before['plans.windowOnly']) continue;
    const key = (Object.keys(changes) as SettingKey[]).find((one) =>
      one === 'plans.windowOnly' ? changes[one] !== true : loosens(one, before, after),
    );
    if (key) throw windowOnlyRefusal(msg`plans.windowOnly is on, so the command line cannot loosen ${key}.`);
  }
}
