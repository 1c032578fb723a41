import { editText } from '../changes/edit-line';
import { findCommit } from '../git/commands/rev-parse';
import type { Repository } from '../git/repository';
import type { StoredComment } from '../schemas/comments';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { withoutLineEnd } from '../schemas/text';
import { followLines, Lines } from './follow-lines';
import { placeComments, readLines } from './place-comments';

/** Puts a comment's suggestion in the working file, as a write that can be undone. It stages and commits nothing. */
export async function applySuggestion(repository: Repository, comment: StoredComment): Promise<void> {
  const { id, anchor, text } = comment;
  const changed = new Refusal(
    'stale',
    msg`The lines that this suggestion replaces are no longer in ${anchor.path} as they were.`,
    msg`Make the change in your editor.`,
  );
  const head = await findCommit(repository, 'HEAD');
  const place = head && (await placeComments(repository, [comment], { from: null, to: head }))[id];
  const committed = place && (await readLines(repository, head, place.path));
  const suggestion = text?.suggestion;
  if (!committed || typeof suggestion !== 'string') throw changed;
  const summary = msg`Apply a suggestion to ${place.path}`;
  await editText(repository, { path: place.path, summary, refusal: changed }, async (lines) => {
    const found = followLines(committed, new Lines(lines.map(withoutLineEnd)), place);
    const replaced = found ? lines.slice(found.startLine - 1, found.endLine) : [];
    if (!found || replaced.map(withoutLineEnd).join('\n') !== anchor.lines.join('\n')) throw changed;
    const before = replaced.join('');
    const lineEnd = /\r?\n/.exec(before + lines[0])?.[0] ?? '\n';
    const ending = /\r?\n$/.exec(before)?.[0] ?? '';
    return {
      line: found.startLine,
      before,
      after: suggestion && suggestion.replace(/\r?\n/g, lineEnd) + ending,
    };
  });
}
