import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Repository } from '../git/repository';
import { foldersOf } from '../plans/snapshot/paths';
import { detectEncoding } from '../reader/decode';
import { sha256Of } from '../reader/file-bytes';
import { projectPath } from '../reader/paths';
import { refusalFor } from '../reader/policy';
import type { EditedFile, RequestedEdit } from '../schemas/edit';
import { type Message, msg } from '../schemas/message';
import { hasCode, Refusal } from '../schemas/refusal';
import { EditableText } from './anchors/editable-text';
import { requireNoPlaceholder } from './anchors/placeholders';
import { replaceAnchor } from './anchors/replace';
import { folded, Guardrails, spelledOtherwise } from './guardrails';

/** A file as the edits so far have left it. */
interface Draft {
  /** Where its bytes came from. */
  origin: string | null;
  bytes: Buffer;
  text?: EditableText;
  loose: boolean;
}

const mostFailuresShown = 5;
const largestTotalBytes = 32 * 2 ** 20;

function invalid(cause: Message, hint: Message): Refusal {
  return new Refusal('invalid_argument', cause, hint);
}

function exists(path: string): Refusal {
  return invalid(
    msg`${path} exists already.`,
    msg`To change it, give an oldString. To replace it, delete it first.`,
  );
}

function requireOneKind({ path, oldString, newString, renameTo, delete: deletes }: RequestedEdit): void {
  // Some models fill in every field, and leave empty those that they do not mean.
  const replaces = deletes || renameTo ? Boolean(oldString || newString) : typeof newString === 'string';
  const isHalf = replaces && (typeof oldString !== 'string' || typeof newString !== 'string');
  if (!isHalf && [replaces, deletes, renameTo].filter(Boolean).length === 1) return;
  throw invalid(
    msg`It is not clear what should happen to ${path}.`,
    msg`Give each edit one of these: oldString with newString, delete, or renameTo.`,
  );
}

function replaceIn(path: string, draft: Draft | null, edit: RequestedEdit): Draft {
  const [oldString, newString] = [edit.oldString ?? '', edit.newString ?? ''];
  requireNoPlaceholder(path, oldString, newString);
  if (newString.includes('\0'))
    throw invalid(msg`The new text of ${path} has a NUL character.`, msg`Write it as an escape.`);
  if (!draft && oldString !== '') throw refusalFor(path, 'missing');
  const { origin = null, bytes = Buffer.of(), loose = false } = draft ?? {};
  const encoding = draft?.text?.encoding ?? detectEncoding(bytes)?.encoding;
  if (!encoding) throw refusalFor(path, 'binary');
  const text = draft?.text ?? new EditableText(path, bytes, encoding);
  if (oldString === '' && text.text !== '') throw exists(path);
  const result =
    oldString === ''
      ? { edited: text.rebuild([newString]), loose }
      : replaceAnchor(text, { oldString, newString, expected: edit.expectedReplacements ?? 1 });
  return { origin, bytes: result.edited.bytes, text: result.edited, loose: loose || result.loose };
}

function applyEdit(drafts: Map<string, Draft | null>, edit: RequestedEdit): void {
  const { path, renameTo } = edit;
  const draft = drafts.get(path) ?? null;
  if (!renameTo && !edit.delete) {
    drafts.set(path, replaceIn(path, draft, edit));
    return;
  }
  if (!draft) throw refusalFor(path, 'missing');
  if (renameTo && drafts.get(renameTo)) throw exists(renameTo);
  drafts.set(path, null);
  if (renameTo) drafts.set(renameTo, draft);
}

/** Several anchors that fail are refused together, so that one correction can mend them all. */
async function applyEdits(
  drafts: Map<string, Draft | null>,
  edits: readonly RequestedEdit[],
  signal?: AbortSignal,
) {
  const failures: Refusal[] = [];
  for (const edit of edits) {
    await letOthersRun(undefined, { signal });
    try {
      applyEdit(drafts, edit);
    } catch (error) {
      if (!hasCode(error, 'anchor_failed')) throw error;
      if (failures.push(Refusal.from(error)) === mostFailuresShown) break;
    }
  }
  const [first] = failures;
  if (first)
    throw Refusal.revive({ ...first.toJSON(), message: failures.map(({ message }) => message).join('\n\n') });
}

function requireDistinct(paths: readonly string[]): void {
  const spellings = new Map<string, string>();
  const folders = new Set(paths.flatMap(foldersOf));
  for (const path of [...folders, ...paths]) {
    const other = spellings.get(folded(path)) ?? path;
    if (other !== path) throw spelledOtherwise(path, other);
    spellings.set(folded(path), path);
  }
  const both = paths.find((path) => folders.has(path));
  if (both !== undefined)
    throw invalid(msg`${both} would be both a file and a folder.`, msg`Choose another name.`);
}

/** A move counts as a rename only from a name that stays free to one that was free, so that each path has one file. */
function editedFiles(
  originals: ReadonlyMap<string, Buffer>,
  drafts: ReadonlyMap<string, Draft | null>,
  edits: readonly RequestedEdit[],
): EditedFile[] {
  const sourceOf = (path: string) => {
    const origin = drafts.get(path)?.origin;
    return origin && !originals.has(path) && !drafts.get(origin) ? origin : path;
  };
  const moved = new Set(
    drafts
      .keys()
      .filter((path) => sourceOf(path) !== path)
      .map(sourceOf),
  );
  return [...drafts].flatMap(([path, draft]) => {
    const source = sourceOf(path);
    const original = originals.get(source);
    const isSame =
      source === path && (original && draft ? original.equals(draft.bytes) : !original && !draft);
    if (isSame || moved.has(path)) return [];
    const reasons = edits.flatMap((edit) => ([path, source].includes(edit.path) && edit.reason) || []);
    return {
      path,
      before: original ? { path: source, sha256: sha256Of(original) } : null,
      content: draft ? draft.bytes.toString('base64') : null,
      reason: [...new Set(reasons)].join('\n'),
      loose: draft?.loose ?? false,
    };
  });
}

/** Makes the edits in memory, each on the result of those before it. One that is refused refuses them all. */
export async function draftFiles(
  repository: Repository,
  requested: readonly RequestedEdit[],
  signal?: AbortSignal,
) {
  const edits = requested.map((edit) => ({
    ...edit,
    path: projectPath(edit.path),
    renameTo: edit.renameTo ? projectPath(edit.renameTo) || '.' : null,
  }));
  for (const edit of edits) requireOneKind(edit);
  const paths = [...new Set(edits.flatMap(({ path, renameTo }) => (renameTo ? [path, renameTo] : [path])))];
  const guardrails = await Guardrails.load(repository, signal);
  await guardrails.require(
    paths,
    edits.filter(({ renameTo }) => renameTo).map(({ path }) => path),
  );

  const originals = new Map<string, Buffer>();
  const drafts = new Map<string, Draft | null>();
  let total = 0;
  for (const path of paths) {
    const bytes = await guardrails.read(path);
    if (bytes) originals.set(path, bytes);
    drafts.set(path, bytes && { origin: path, bytes, loose: false });
    total += bytes?.length ?? 0;
    if (total > largestTotalBytes) {
      throw new Refusal(
        'too_large',
        msg`The files of this edit hold more than 32 MB.`,
        msg`Propose it in parts.`,
      );
    }
  }
  await applyEdits(drafts, edits, signal);
  requireDistinct([...drafts].flatMap(([path, draft]) => (draft ? path : [])));
  const files = editedFiles(originals, drafts, edits);
  if (files.length > 0) return files;
  throw invalid(msg`These edits change nothing.`, msg`Read the file again: the change may be there already.`);
}
