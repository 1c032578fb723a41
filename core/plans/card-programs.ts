import { describePrograms, filterUnseenPrograms } from '../git/programs/require-seen';
import { programsRunBy } from '../git/programs/run-by-commands';
import type { RepositoryContext } from '../journal/repository-state';
import type { WriteProgram } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import { commandNames, type Rehearsal } from './rehearsal';

/**
 * Lists every hook and program that a plan may run. Its card names them, and goes stale if one appears or changes.
 */
export function listPrograms({ repository, state }: RepositoryContext, rehearsal: Rehearsal): WriteProgram[] {
  const commands = [...commandNames(rehearsal), ...(rehearsal.optionalCommands ?? [])];
  return programsRunBy(repository, commands, { config: state.config, writes: rehearsal.writes });
}

function sentences(programs: readonly WriteProgram[], sentence: (names: string) => Message): Message[] {
  return programs.length > 0 ? [sentence(describePrograms(programs))] : [];
}

/** Names the programs that may run, for the card's list of what the rehearsal cannot know. */
export function programNotes(programs: readonly WriteProgram[]): Message[] {
  const { hook = [], signing = [], other = [] } = Object.groupBy(programs, ({ kind }) => kind);
  return [
    ...sentences(hook, (names) => msg`These hooks may run, and were not rehearsed: ${names}.`),
    ...sentences(signing, (names) => msg`This signing program may run: ${names}.`),
    ...sentences(other, (names) => msg`These settings may have Git run a program: ${names}.`),
  ];
}

/** Warns of the programs that the user has not seen before. A warning makes the window show the card first. */
export function programWarnings(
  { repository }: RepositoryContext,
  programs: readonly WriteProgram[],
): Message[] {
  const { incoming = [], present = [] } = Object.groupBy(
    filterUnseenPrograms(repository, programs),
    ({ kind }) => (kind === 'incoming' ? kind : 'present'),
  );
  return [
    ...sentences(
      present,
      (names) =>
        msg`Approving lets these hooks or programs of the repository run, now and until they change: ${names}.`,
    ),
    ...sentences(
      incoming,
      (names) => msg`This changes hooks, and Git may run the new ones at once: ${names}.`,
    ),
  ];
}
