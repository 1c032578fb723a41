import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { WriteProgram } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { redactUrls } from '../formats/url';
import type { GitFolder } from '../repository';
import { hookEvents } from './hook-events';
import { listPossiblePrograms, programsRunBy } from './run-by-commands';

const skippedByNoVerify = ['pre-commit', 'commit-msg'];

/** Lists programs in one line: a hook file by its name, and a command in full. */
export function describePrograms(programs: readonly WriteProgram[]): string {
  const names = programs.map(({ key, value, events, submodule }) => {
    const name = hookEvents.includes(key) ? key : redactUrls(`${key} = ${JSON.stringify(value)}`);
    return (submodule ? `${submodule}: ` : '') + (events ? `${events.join(', ')} (${name})` : name);
  });
  return [...new Set(names)].join(', ');
}

/** Keeps the programs that came with the repository, and that no person has been shown in their present form. */
export function filterUnseenPrograms(
  { seenFolder }: GitFolder,
  programs: readonly WriteProgram[],
): WriteProgram[] {
  return programs.filter(
    ({ kind, isUsers, fingerprint }) =>
      // A hook that a plan checks out can differ each time, so it never counts as seen.
      kind === 'incoming' || (!isUsers && !(seenFolder && existsSync(join(seenFolder, fingerprint)))),
  );
}

/** Everything that any command could run here and no person has seen, so that one question covers it all. */
export function listUnseenPrograms(folder: GitFolder): WriteProgram[] {
  return filterUnseenPrograms(folder, listPossiblePrograms(folder));
}

/**
 * Git was not started, because it could run unseen programs. A host that can ask shows `programs` to the
 * person, and then tries again.
 */
export class UnseenPrograms extends Refusal {
  readonly programs: readonly WriteProgram[];

  constructor(folder: GitFolder, needed: readonly WriteProgram[]) {
    super(
      'untrusted',
      msg`This would run hooks or programs of this repository that you have not seen: ${describePrograms(needed)}.`,
      msg`Review them with "gitmanager trust", or do this in the window, which asks.`,
    );
    const all = [...needed, ...listUnseenPrograms(folder)];
    this.programs = [...new Map(all.map((program) => [program.fingerprint, program])).values()];
  }
}

/** Refuses if any of these programs has not been seen. */
export function requireProgramsSeen(folder: GitFolder, programs: readonly WriteProgram[]): void {
  const unseen = filterUnseenPrograms(folder, programs);
  if (unseen.length > 0) throw new UnseenPrograms(folder, unseen);
}

/** The programs that one run of Git may start, given its arguments. */
export function listProgramsForArgs(
  folder: GitFolder,
  [command = '', ...args]: readonly string[],
  hasHooks: boolean,
) {
  // Aborting a stopped operation only puts the files and refs back.
  const ends = args[0] === '--abort' || args[0] === '--quit';
  const skipped = command === 'commit' && args.includes('--no-verify') ? skippedByNoVerify : [];
  return programsRunBy(folder, [ends ? (command === 'rebase' ? 'checkout' : 'reset') : command]).filter(
    ({ kind, key, events = [key] }) =>
      kind !== 'hook' || (hasHooks && !events.every((event) => skipped.includes(event))),
  );
}
