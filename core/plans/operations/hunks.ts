import { applyLines, linesOfHunks } from '../../changes/apply-lines';
import { readObjects } from '../../git/commands/cat-file';
import { listChangedFiles, readPatch } from '../../git/commands/diff';
import type { TreeEntry } from '../../git/commands/diff-tree';
import { storeBlob } from '../../git/commands/hash-object';
import { requireWorkPath } from '../../git/files/work-paths';
import { type Hunk, hunkId, type Patch } from '../../git/formats/patch';
import { Disk, gitModeOf } from '../../journal/disk';
import type { RepositoryContext } from '../../journal/repository-state';
import { type ChangedFile, submoduleMode } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { sharedHunkId } from '../../settings/keyed-hash';

/**
 * The diffs in which a hunk is looked for, in order. Two that give a hunk the same id are identical for that file.
 */
const sides = ['uncommitted', 'staged', 'unstaged'] as const;

interface FileDiff {
  side: (typeof sides)[number];
  file: ChangedFile;
  patch: Patch;
  taken: Set<Hunk>;
}

/** Turns hunk ids into blobs for a series of commits, each of which builds on the hunks taken before it. */
export class HunkPicker {
  readonly warnings: Message[] = [];
  readonly #hunks = new Map<string, { diff: FileDiff; hunk: Hunk }>();
  readonly #used = new Map<string, FileDiff>();
  readonly #unread: AsyncGenerator<FileDiff>;

  constructor(private readonly context: RepositoryContext) {
    this.#unread = this.#diffs();
  }

  async *#diffs(): AsyncGenerator<FileDiff> {
    const { repository, signal } = this.context;
    for (const side of sides) {
      for (const file of await listChangedFiles(repository, { kind: side }, { signal, asConfigured: true })) {
        if (file.newMode === submoduleMode || file.oldMode === submoduleMode) continue;
        yield {
          side,
          file,
          patch: await readPatch(repository, { kind: side }, file, { signal }),
          taken: new Set(),
        };
      }
    }
  }

  async #find(id: string) {
    for (;;) {
      const found = this.#hunks.get(id);
      if (found) return found;
      const { done, value: diff } = await this.#unread.next();
      if (done)
        throw new Refusal(
          'stale',
          msg`No uncommitted hunk has the id ${id}.`,
          msg`Read the diff again: ids change when the file does.`,
        );
      for (const hunk of diff.patch.hunks) {
        const plain = hunkId(diff.file.path, diff.patch, hunk);
        for (const key of [plain, sharedHunkId(plain)]) {
          if (!this.#hunks.has(key)) this.#hunks.set(key, { diff, hunk });
        }
      }
    }
  }

  async #entryFor({ file, patch, taken }: FileDiff): Promise<TreeEntry | null> {
    const { repository, signal } = this.context;
    if (file.status === 'deleted') return null;
    const old = file.oldId && (await readObjects(repository, [file.oldId], signal)).get(file.oldId);
    const bytes = applyLines(old || Buffer.alloc(0), patch, linesOfHunks([...taken]));
    const id = await storeBlob(repository, bytes, signal);
    const modeOnDisk = gitModeOf(new Disk(repository.root).file(file.path));
    return `${file.newMode ?? file.oldMode ?? modeOnDisk} ${id}`;
  }

  /** Adds these hunks to those taken so far, and returns the resulting tree entry of each file. */
  async take(ids: readonly string[]): Promise<Map<string, TreeEntry | null>> {
    const diffs = new Set<FileDiff>();
    for (const id of ids) {
      const { diff, hunk } = await this.#find(id);
      const { path } = diff.file;
      requireWorkPath(path);
      const earlier = this.#used.get(path);
      if (earlier && earlier !== diff) {
        throw new Refusal(
          'invalid_argument',
          msg`The hunks of ${path} come from different diffs.`,
          msg`Take them all from the diff of all uncommitted work.`,
        );
      }
      if (!earlier && diff.side === 'unstaged') {
        this.warnings.push(msg`What is staged in ${path} is committed with its unstaged hunks.`);
      }
      this.#used.set(path, diff);
      diff.taken.add(hunk);
      diffs.add(diff);
    }
    const entries = new Map<string, TreeEntry | null>();
    for (const diff of diffs) {
      if (diff.file.status === 'renamed') entries.set(diff.file.oldPath, null);
      entries.set(diff.file.path, await this.#entryFor(diff));
    }
    return entries;
  }

  pathsOf(ids: readonly string[]): string[] {
    return [...new Set(ids.flatMap((id) => this.#hunks.get(id)?.diff.file.path ?? []))];
  }

  /** Whether the index already has the hunks that are taken, so that its other hunks can stay staged. */
  leavesStaged(path: string): boolean {
    const { state } = this.context;
    const side = this.#used.get(path)?.side;
    return (
      side === 'staged' ||
      (side === 'uncommitted' && state.staged.has(path) && !state.unstaged.includes(path))
    );
  }
}
