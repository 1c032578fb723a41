import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readObjects } from '../../git/cat-file';
import { diffTrees, entryId, treeEntries } from '../../git/diff-tree';
import { type MergedTree, mergeTree } from '../../git/merge-tree';
import type { Repository } from '../../git/repository';
import { withScratchFolder } from '../../git/scratch';
import { workPathSchema } from '../snapshot/paths';
import { StandIns } from './stand-ins';

/** A commit, real or a stand-in, with its tree. */
export interface Tip {
  id: string;
  tree: string;
}

function isAttributesFile(path: string): boolean {
  return /(?:^|\/)\.gitattributes$/.test(path) && workPathSchema.safeParse(path).success;
}

/** Merges in memory, as Git would with "our" side checked out. */
export class Merger {
  private constructor(
    readonly repository: Repository,
    readonly standIns: StandIns,
    /** Every attributes file that some step may have; empty if those on disk serve for all. */
    private readonly attributeFiles: readonly string[],
    private readonly signal?: AbortSignal,
  ) {}

  /** `differing` has every path at which some step's tree, or the working tree, may differ from `head`. */
  static async create(
    repository: Repository,
    head: string | null,
    differing: readonly string[],
    signal?: AbortSignal,
  ) {
    const files = differing.filter(isAttributesFile);
    const committed = files.length > 0 ? await diffTrees(repository, null, head, { signal }) : [];
    const all = new Set([...files, ...committed.map(({ path }) => path).filter(isAttributesFile)]);
    return new Merger(repository, new StandIns(repository), [...all], signal);
  }

  /** Merges two commits from their common ancestors. */
  async commits(ours: Tip, theirs: string): Promise<MergedTree> {
    const { repository, attributeFiles, signal } = this;
    await this.standIns.write(signal);
    if (attributeFiles.length === 0) return mergeTree(repository, ours.id, theirs, { signal });

    const entries = await treeEntries(repository, ours.tree, attributeFiles, signal);
    const blobs = await readObjects(repository, [...entries.values()].map(entryId), signal);
    return withScratchFolder((attributesIn) => {
      for (const [path, entry] of entries) {
        if (!entry.startsWith('100')) continue;
        mkdirSync(dirname(join(attributesIn, path)), { recursive: true });
        writeFileSync(join(attributesIn, path), blobs.get(entryId(entry)) ?? '');
      }
      return mergeTree(repository, ours.id, theirs, { attributesIn, signal });
    });
  }

  /** Makes on `ours` the change from `base` to `theirs`. Git 2.38 cannot be told a base, so it gets stand-ins. */
  async trees(base: string, ours: string, theirs: string): Promise<MergedTree> {
    if (base === ours || base === theirs || ours === theirs) {
      return { tree: base === ours ? theirs : ours, clean: true, conflicts: new Map() };
    }
    const parents = [this.standIns.add({ tree: base, parents: [] })];
    const id = this.standIns.add({ tree: ours, parents });
    return this.commits({ id, tree: ours }, this.standIns.add({ tree: theirs, parents }));
  }
}
