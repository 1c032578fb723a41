/* Shell functions that Git runs in place of the user's editor, so that a rebase needs no typing. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeMessage } from '../../git/commands/commit-message';
import { withScratchFolder } from '../../git/files/scratch';
import { configValue } from '../../git/formats/config-entry';
import type { RepositoryState } from '../../journal/repository-state';
import type { GitOperation } from '../../schemas/git';
import type { RebaseTodo } from './rebase-todo';

/**
 * The sequence editor. It copies our todo list, and our messages, into Git's folder for the rebase. If someone has
 * committed since the list was made, it fails, because Git would drop a commit that is not listed.
 */
const todoEditor = `copy() {
  state=$(dirname "$1")
  test "$(cat "$state/orig-head")" = "$(cat "$GITMANAGER_REBASE/planned-head")" ||
    { echo 'error: the branch was moved after the rebase was rehearsed' >&2; return 1; }
  cp "$GITMANAGER_REBASE"/* "$state"
}; copy`;

/** Deletes Git's own comments from a message as a person would, for where `commit.cleanup` would keep them. */
const deleteComments = `text=$(LC_ALL=C sed '/ -\\{24\\} >8 -\\{24\\}$/,$d' "$1" | git stripspace --strip-comments) &&
  printf '%s\\n' "$text" >"$1"`;

/** The message editor. It supplies the message that was planned for the current step, if there is one. */
const messageEditor = `give() {
  state=$(git rev-parse --git-path rebase-merge)
  planned="$state/planned-$(tail -n 1 "$state/done" | sed 's/^merge -c/merge/' | cut -d ' ' -f 2)"
  if test -f "$planned"; then cp "$planned" "$1"; elif test -f "$state/keeps-comments"; then ${deleteComments}; fi
}; give`;

function keepsComments({ config }: RepositoryState): boolean {
  return ['whitespace', 'verbatim', 'scissors'].includes(configValue(config, 'commit.cleanup') ?? '');
}

/** Returns the editor for the message that Git asks for when a stopped operation is continued. */
export function editorForContinuing(state: RepositoryState, operation: GitOperation): string {
  if (operation === 'rebase') return messageEditor;
  return operation === 'merge' && keepsComments(state) ? `tidy() { ${deleteComments}; }; tidy` : ':';
}

/** Returns the files that the two editors read, by name. */
export async function editorFiles(
  state: RepositoryState,
  { lines, messages }: Pick<RebaseTodo, 'lines' | 'messages'>,
) {
  const files = new Map<string, string | Buffer>([['git-rebase-todo', `${lines.join('\n') || 'noop'}\n`]]);
  files.set('planned-head', state.head.commit ?? '');
  for (const [id, message] of messages)
    files.set(`planned-${id}`, await encodeMessage(state.config, message));
  if (keepsComments(state)) files.set('keeps-comments', '');
  return files;
}

/** Runs `work` with the environment that makes Git use those editors. */
export function withEditors<T>(
  files: ReadonlyMap<string, string | Buffer>,
  work: (env: Record<string, string>) => Promise<T>,
): Promise<T> {
  return withScratchFolder((scratch) => {
    for (const [name, content] of files) writeFileSync(join(scratch, name), content);
    return work({ GITMANAGER_REBASE: scratch, GIT_SEQUENCE_EDITOR: todoEditor, GIT_EDITOR: messageEditor });
  });
}
