import { configValue } from '../../git/formats/config-entry';
import { requireSupportedGit } from '../../git/version';
import { commentCharacters, type Pause } from '../../journal/entries';
import type { RepositoryState } from '../../journal/repository-state';
import { type Message, msg } from '../../schemas/message';

/**
 * Returns what begins a comment line, or `auto`. Since Git 2.45 the setting has two names, and the last one set
 * wins.
 */
async function commentPrefix({ config }: RepositoryState): Promise<string> {
  const hasBothNames = (await requireSupportedGit()).atLeast(2, 45);
  const keys = ['core.commentchar', ...(hasBothNames ? ['core.commentstring'] : [])];
  return config.findLast(({ key }) => keys.includes(key))?.value.replace(/^auto$/i, 'auto') ?? '#';
}

function stripsComments({ config }: RepositoryState): boolean {
  return configValue(config, 'commit.cleanup') === 'strip';
}

/**
 * Git strips comment lines from a message that passes through an editor, and `#12 Fix` looks like one. This returns
 * a character that begins no line, if the configured one is unsafe. `auto` always is, because Git chooses before
 * our editor has supplied the message.
 */
export async function safeCommentCharacter(
  state: RepositoryState,
  messages: readonly string[],
): Promise<Pause['commentCharacter']> {
  const prefix = await commentPrefix(state);
  const lines = messages.flatMap((message) => message.split('\n'));
  const isInUse = (start: string) => lines.some((line) => line.startsWith(start));
  if (prefix !== 'auto' && (stripsComments(state) || !isInUse(prefix))) return undefined;
  return commentCharacters.find((character) => !isInUse(character));
}

export function commentConfig(pause: Pause | undefined): Record<string, string> {
  return pause?.commentCharacter ? { 'core.commentChar': pause.commentCharacter } : {};
}

/** Returns the messages without the lines that `commit.cleanup=strip` removes, and a warning if there are any. */
export async function withoutStrippedLines(state: RepositoryState, given: readonly string[]) {
  const prefix = stripsComments(state) ? await commentPrefix(state) : 'auto';
  const isKept = (line: string) => prefix === 'auto' || !line.startsWith(prefix);
  const messages = given.map((message) => message.split('\n').filter(isKept).join('\n'));
  const warnings: Message[] = messages.some((message, index) => message !== given[index])
    ? [msg`commit.cleanup is strip, so Git takes the lines that begin with ${prefix} out of the messages.`]
    : [];
  return { messages, warnings };
}

/** Returns a function that tidies a message as a rebase does, which leaves a copied one alone unless told otherwise. */
export async function messageCleaner(state: RepositoryState, { commentCharacter }: Pause) {
  const mode = configValue(state.config, 'commit.cleanup') ?? 'default';
  const prefix = stripsComments(state) ? (commentCharacter ?? (await commentPrefix(state))) : null;
  return (message: string, isEdited: boolean): string => {
    if (mode === 'verbatim' || (mode === 'default' && !isEdited)) return message;
    const lines = message.split('\n').filter((line) => prefix === null || !line.startsWith(prefix));
    const text = lines.map((line) => line.replace(/[ \t\r]+$/, '')).join('\n');
    return `${text}\n`
      .replace(/\n{3,}/g, '\n\n')
      .replace(/\n+$/, '\n')
      .replace(/^\n+/, '');
  };
}
