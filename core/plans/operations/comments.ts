import { configValue } from '../../git/config';
import type { Checkpoint } from '../../journal/checkpoint';
import { commentCharacters, type Pause } from '../../journal/entries';

/** Git strips comment lines from a message that passes through an editor, and `#12 Fix` looks like one. */
export function safeCommentCharacter(
  now: Checkpoint,
  messages: readonly string[],
): Pause['commentCharacter'] {
  const starts = new Set(messages.flatMap((message) => message.split('\n').map((line) => line.charAt(0))));
  if (!starts.has(configValue(now.config, 'core.commentchar') ?? '#')) return undefined;
  return commentCharacters.find((character) => !starts.has(character));
}

export function commentConfig(pause: Pause | undefined): Record<string, string> {
  return pause?.commentCharacter ? { 'core.commentChar': pause.commentCharacter } : {};
}
