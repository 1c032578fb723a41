import { type FileDiff, type LineRun, type Sides, sideText } from '../../schemas/diff';
import { type ChangedFile, submoduleMode } from '../../schemas/git';
import type { FileBytes } from '../file-bytes';
import { mapSides } from './sides';

const linkMode = '120000';
const lfsPointer =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:ext-.*\r?\n)*oid sha256:(\w{64})\r?\nsize (\d+)\s*$/;

/** Recognises a link, a submodule or an LFS pointer, each of which Git shows as a few lines of text. */
export function describeSpecialFile(
  { oldMode, newMode }: ChangedFile,
  runs: readonly LineRun[],
): FileDiff | null {
  if (runs.length === 0 || runs.length > 5) return null;
  const texts: Sides<string> = {
    before: sideText(runs, 'before') || null,
    after: sideText(runs, 'after') || null,
  };
  const isOnly = (mode: string) => (oldMode ?? newMode) === mode && (newMode ?? oldMode) === mode;
  if (isOnly(linkMode)) return { kind: 'link', ...texts };
  if (isOnly(submoduleMode)) {
    const commits = mapSides(texts, (text) => /[0-9a-f]{40,}/.exec(text)?.[0] ?? null);
    return { kind: 'submodule', isDirty: texts.after?.includes('-dirty') ?? false, ...commits };
  }
  if (![texts.before, texts.after].every((text) => text === null || lfsPointer.test(text))) return null;
  const pointers = mapSides(texts, (text) => {
    const [, id = '', size] = lfsPointer.exec(text) ?? [];
    return { id, size: Number(size) };
  });
  return { kind: 'lfs', ...pointers };
}

/** Describes an untracked link or nested repository, which `git diff --no-index` would follow or enter. */
export function describeUntrackedSpecialFile({ newMode }: ChangedFile, onDisk: FileBytes): FileDiff | null {
  if (newMode === submoduleMode) return { kind: 'submodule', isDirty: false, before: null, after: null };
  if (onDisk.kind === 'missing') return { kind: 'binary', before: null, after: null };
  return onDisk.kind === 'bytes' && onDisk.isLink
    ? { kind: 'link', before: null, after: onDisk.bytes.toString() }
    : null;
}
