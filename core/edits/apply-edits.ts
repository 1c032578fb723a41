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

/** A file as the edits so far have left it. */
interface Draft {
  /** Where its bytes came from. */
  origin: string | null;
  bytes: Buffer;
  text?: EditableText;
  loose: boolean;
}

/** Each path that the edits name: what the disk holds there, and what they have made of it. */
export interface Workbench {
  originals: Map<string, Buffer>;
  drafts: Map<string, Draft | null>;
  /** The encodings that `.gitattributes` declares for them. */
  declared?: ReadonlyMap<string, Encoding>;
}

const mostFailuresShown = 5;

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
  // Some models fill in every field, and leave empty those that they do not mean.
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

/** One that takes the place of a deleted file gets that one's encoding and line ends. */
function createFile(path: string, content: string, replaced?: Buffer, declared?: Encoding): EditableText {
  const model =
    (replaced && textOf(path, replaced, declared)) ??
    new EditableText(path, Buffer.of(), declared ?? 'utf-8');
  return model.rebuild([/^[^\n]*\r\n/.test(model.text) ? content.replace(/\r?\n/g, '\r\n') : content]);
}

function replaceIn(draft: Draft | null, edit: RequestedEdit, original?: Buffer, declared?: Encoding): Draft {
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

function applyEdit({ drafts, originals, declared }: Workbench, edit: RequestedEdit): void {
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

/** Several anchors that fail are refused together, so that one correction can mend them all. */
export async function applyEdits(bench: Workbench, edits: readonly RequestedEdit[], signal?: AbortSignal) {
  const failures: Refusal[] = [];
  for (const edit of edits) {
    await letOthersRun(undefined, { signal });
    try {
      applyEdit(bench, edit);
    } catch (error) {
      if (!hasCode(error, 'anchor_failed')) throw error;
      if (failures.push(Refusal.from(error)) === mostFailuresShown) break;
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
