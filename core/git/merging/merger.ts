import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readObjects } from '../commands/cat-file';
import { diffTrees, entryId, readTreeEntries } from '../commands/diff-tree';
import { withScratchFolder } from '../files/scratch';
import { workPathSchema } from '../files/work-paths';
import type { Repository } from '../repository';
import { type MergedTree, mergeTree, mergeTrees } from './merge-tree';
import { defaultMethod, keepsOnlyOurs, type MergeMethod } from './method';
import { nameSides } from './name-sides';
import { ScratchCommits } from './scratch-commits';
import { trialMerge } from './trial-merge';

/** A commit, real or scratch, with its tree. */
export interface Tip {
  id: string;
  tree: string;
}

type Trees = readonly [base: string, ours: string, theirs: string];

const fewestPrecomputed = 3;
const mostPrecomputed = 200;

function isAttributesFile(path: string): boolean {
  return /(?:^|\/)\.gitattributes$/.test(path) && workPathSchema.safeParse(path).success;
}

/** Merges without touching a ref, the index or a file, as Git would with "our" side checked out. */
export class Merger {
  readonly #known = new Map<string, MergedTree>();

  private constructor(
    readonly repository: Repository,
    readonly scratchCommits: ScratchCommits,
    /** Every attributes file that some step may have; empty if those on disk serve for all. */
    private readonly attributeFiles: readonly string[],
    private readonly method: MergeMethod,
    private readonly signal?: AbortSignal,
  ) {}

  /** `differing` has every path at which some step's tree, or the working tree, may differ from `head`. */
  static async create(
    repository: Repository,
    head: string | null,
    differing: readonly string[],
    signal?: AbortSignal,
    method = defaultMethod,
  ) {
    const files = differing.filter(isAttributesFile);
    const committed = files.length > 0 ? await diffTrees(repository, null, head, { signal }) : [];
    const all = new Set([...files, ...committed.map(({ path }) => path).filter(isAttributesFile)]);
    return new Merger(repository, new ScratchCommits(repository), [...all], method, signal);
  }

  /** Merges commits from their common ancestors. */
  async commits(ours: Tip, others: readonly string[]): Promise<MergedTree> {
    const { repository, attributeFiles, method, signal } = this;
    if (keepsOnlyOurs(method)) return { tree: ours.tree, clean: true, conflicts: new Map() };
    await this.scratchCommits.write(signal);
    if (method.trialConfig || others.length > 1) {
      const isOctopus = others.length > 1 && method.strategies[0] === 'ort';
      const chosen = isOctopus ? { ...method, strategies: ['octopus'], options: [] } : method;
      return trialMerge(repository, ours.id, others, chosen, signal);
    }
    const [theirs = ''] = others;
    const { options } = method;
    if (attributeFiles.length === 0) return mergeTree(repository, ours.id, theirs, { options, signal });

    const entries = await readTreeEntries(repository, ours.tree, attributeFiles, signal);
    const blobs = await readObjects(repository, [...entries.values()].map(entryId), signal);
    return withScratchFolder((attributesIn) => {
      for (const [path, entry] of entries) {
        if (!entry.startsWith('100')) continue;
        mkdirSync(dirname(join(attributesIn, path)), { recursive: true });
        writeFileSync(join(attributesIn, path), blobs.get(entryId(entry)) ?? '');
      }
      return mergeTree(repository, ours.id, theirs, { attributesIn, options, signal });
    });
  }

  /** Git 2.38 cannot be told a base, so it gets two scratch commits that have it for their parent. */
  #sides([base, ours, theirs]: Trees): [ours: string, theirs: string, base: string] {
    const parent = this.scratchCommits.add({ tree: base, parents: [] });
    const child = (tree: string) => this.scratchCommits.add({ tree, parents: [parent] });
    return [child(ours), child(theirs), parent];
  }

  /** Applies to `ours` the change from `base` to `theirs`. */
  async trees(base: string, ours: string, theirs: string): Promise<MergedTree> {
    const isTrivial = base === ours || base === theirs || ours === theirs;
    if (isTrivial && this.method.strategies[0] === 'ort') {
      return { tree: base === ours ? theirs : ours, clean: true, conflicts: new Map() };
    }
    const known = this.#known.get([base, ours, theirs].join());
    if (known) return known;
    const [id, other] = this.#sides([base, ours, theirs]);
    return this.commits({ id, tree: ours }, [other]);
  }

  /** As `trees`, for a result that a person will see: its conflict markers carry these names. */
  async namedTrees(trees: Trees, names: Record<'base' | 'ours' | 'theirs', string>): Promise<MergedTree> {
    const merged = await this.trees(...trees);
    if (merged.clean) return merged;
    const [ours, theirs, base] = this.#sides(trees);
    const byId = new Map([
      [ours, names.ours],
      [theirs, names.theirs],
      [base, names.base],
    ]);
    return nameSides(this.repository, merged, byId, this.signal);
  }

  async #mergeAll(all: readonly Trees[]): Promise<MergedTree[]> {
    const pairs = all.map((trees) => this.#sides(trees)).map(([ours, theirs]) => [ours, theirs] as const);
    await this.scratchCommits.write(this.signal);
    const merges = await mergeTrees(this.repository, pairs, {
      options: this.method.options,
      signal: this.signal,
    });
    for (const [index, merge] of merges.entries()) this.#known.set(all[index]?.join() ?? '', merge);
    return merges;
  }

  /**
   * Each pick needs the tree of the one before, which would take two runs of Git per commit. So those trees
   * are guessed, by merging all the changes so far at once, and the real picks are made on the guesses in a
   * single run. `trees` uses one only when asked for exactly that merge: a wrong guess costs time alone.
   */
  async precomputePicks(start: string, changes: readonly { base: string; theirs: string }[]): Promise<void> {
    const origin = changes[0]?.base ?? start;
    const isInMemory = this.attributeFiles.length === 0 && !this.method.trialConfig;
    if (!isInMemory || changes.length < fewestPrecomputed || origin === start) return;
    const series = changes.slice(0, mostPrecomputed);
    const guesses = await this.#mergeAll(series.map(({ theirs }) => [origin, start, theirs]));
    const picks = series.flatMap(({ base, theirs }, index): Trees[] => {
      const guess = guesses[index - 1];
      return guess?.clean ? [[base, guess.tree, theirs]] : [];
    });
    await this.#mergeAll(picks);
  }
}
