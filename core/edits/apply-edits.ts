import { setImmediate as letOthersRun } from 'node:timers/promises';
import { detectEncoding } from '../reader/decode';
import { refusalFor } from '../reader/policy/policy';
import type { RequestedEdit } from '../schemas/edit';
import { joinMessages, type Message, msg } from '../schemas/message';
import type { Encoding } from '../schemas/reading';
import { hasCode, Refusal } from '../schemas/refusal';
import { EditableText } from './anchors/editable-text';
import { requireNoPlaceholder } from './anchors/placeholders';
import { replaceAnchor } from './anchors/replace';

/** A file's content after the edits applied so far. */
interface FileDraft {
  /** The path that its bytes came from, or `null` for a new file. */
  origin: string | null;
  bytes: Buffer;
  text?: EditableText;
  loose: boolean;
}

/**
 * The files that the edits name, with their original bytes and their current drafts. A `null` draft means
 * that the file does not exist.
 */
export interface DraftFiles {
  originals: Map<string, Buffer>;
  drafts: Map<string, FileDraft | null>;
  /** The encodings that `.gitattributes` declares for these files. */
  declared?: ReadonlyMap<string, Encoding>;
}

const maxFailuresShown = 5;

export function invalid(cause: Message, hint: Message): Refusal {
  return new Refusal('invalid_argument', cause, hint);
}

function exists(path: string): Refusal {
  return invalid(
    msg`${path} exists already.`,
    msg`To change it, give an oldString. To replace it, delete it first.`,
  );
}

export function requireOneKind({
  path,
  oldString,
  newString,
  renameTo,
  delete: deletes,
}: RequestedEdit): void {
  // Some models fill in every field, with empty values in those that they do not mean to use.
  const replaces = deletes || renameTo ? Boolean(oldString || newString) : typeof newString === 'string';
  const isHalf = replaces && (typeof oldString !== 'string' || typeof newString !== 'string');
  if (!isHalf && [replaces, deletes, renameTo].filter(Boolean).length === 1) return;
  throw invalid(
    msg`It is not clear what should happen to ${path}.`,
    msg`Give each edit one of these: oldString with newString, delete, or renameTo.`,
  );
}

function textOf(path: string, bytes: Buffer, declared?: Encoding): EditableText | null {
  const detected = detectEncoding(bytes, declared);
  return detected && new EditableText(path, bytes, detected.encoding, detected.unsure);
}

/** Creates a file's text. A file that replaces a deleted one gets that file's encoding and line endings. */
function createFile(path: string, content: string, replaced?: Buffer, declared?: Encoding): EditableText {
  const model =
    (replaced && textOf(path, replaced, declared)) ??
    new EditableText(path, Buffer.of(), declared ?? 'utf-8');
  return model.rebuild([/^[^\n]*\r\n/.test(model.text) ? content.replace(/\r?\n/g, '\r\n') : content]);
}

function replaceIn(
  draft: FileDraft | null,
  edit: RequestedEdit,
  original?: Buffer,
  declared?: Encoding,
): FileDraft {
  const [path, oldString, newString] = [edit.path, edit.oldString ?? '', edit.newString ?? ''];
  requireNoPlaceholder(path, oldString, newString);
  if (newString.includes('\0'))
    throw invalid(msg`The new text of ${path} has a NUL character.`, msg`Write it as an escape.`);
  if (oldString === '') {
    if (draft?.bytes.length) throw exists(path);
    const text = createFile(path, newString, original, declared);
    return { origin: draft?.origin ?? null, bytes: text.bytes, text, loose: false };
  }
  if (!draft) throw refusalFor(path, 'missing');
  const text = draft.text ?? textOf(path, draft.bytes, declared);
  if (!text) throw refusalFor(path, 'binary');
  const { edited, loose } = replaceAnchor(text, {
    oldString,
    newString,
    expected: edit.expectedReplacements ?? 1,
  });
  return { ...draft, bytes: edited.bytes, text: edited, loose: draft.loose || loose };
}

function applyEdit({ drafts, originals, declared }: DraftFiles, edit: RequestedEdit): void {
  const { path, renameTo } = edit;
  const draft = drafts.get(path) ?? null;
  if (!renameTo && !edit.delete) {
    drafts.set(path, replaceIn(draft, edit, originals.get(path), declared?.get(path)));
    return;
  }
  if (!draft) throw refusalFor(path, 'missing');
  if (renameTo && drafts.get(renameTo)) throw exists(renameTo);
  drafts.set(path, null);
  if (!renameTo) return;
  const text = (draft.text ?? textOf(path, draft.bytes, declared?.get(path)))?.renamedTo(renameTo);
  drafts.set(renameTo, { ...draft, ...(text && { text }) });
}

/**
 * Applies edits to the drafts in order. Anchor failures are collected and thrown together, so that one
 * correction can fix them all.
 */
export async function applyEdits(files: DraftFiles, edits: readonly RequestedEdit[], signal?: AbortSignal) {
  const failures: Refusal[] = [];
  for (const edit of edits) {
    await letOthersRun(undefined, { signal });
    try {
      applyEdit(files, edit);
    } catch (error) {
      if (!hasCode(error, 'anchor_failed')) throw error;
      if (failures.push(Refusal.from(error)) === maxFailuresShown) break;
    }
  }
  const [first] = failures;
  if (first)
    throw Refusal.revive({
      ...first.toJSON(),
      message: joinMessages(
        failures.map(({ reason }) => reason),
        '\n\n',
      ),
    });
}
