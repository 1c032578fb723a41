import { buildTrees } from '../git/commands/build-trees';
import {
  diffTreePairs,
  diffTrees,
  isSubmodule,
  readTreeEntries,
  type TreeChange,
} from '../git/commands/diff-tree';
import { type CommitParts, readCommitParts } from '../git/commands/rev-list';
import type { MergedTree } from '../git/merging/merge-tree';
import { Merger, type Tip } from '../git/merging/merger';
import type { MergeMethod } from '../git/merging/method';
import type { Repository } from '../git/repository';
import { Disk } from '../journal/disk';
import { changedPaths, type RepositoryState } from '../journal/repository-state';
import type { Draft } from '../rewrite/write-commits';
import type { GraphCommit, MergeStep, PredictedConflict } from '../schemas/plan';
import { subjectOf } from './names';

/** What a simulation found out about the commits that a plan will make. */
export interface SimulationResult {
  conflict: PredictedConflict | null;
  /** What each new commit will be, by the id of its scratch commit. */
  fates: ReadonlyMap<string, GraphCommit['fate']>;
  /** The existing commits whose changes will be in a commit with another id. */
  copied: ReadonlySet<string>;
  /**
   * The new commits, up to the first conflict, whose files are not simply those of an existing commit. It is missing if
   * the commits are made without merging.
   */
  mergeSteps?: MergeStep[];
}

interface SimulationOptions {
  /** The commits that will be picked or reverted. */
  replays?: readonly string[];
  /** Any other commits that will be checked out. */
  visits?: readonly string[];
  method: MergeMethod;
}

/** What a merge commit changes besides what merging its parents does. */
interface OwnChanges {
  /** The merge commit's tree without these changes. */
  base: string;
  paths: string[];
}

/** Lists the working files that Git writes for these changes. It leaves a submodule's folder alone. */
export function writtenPaths({ root }: Repository, changes: readonly TreeChange[]): string[] {
  const disk = new Disk(root);
  const isFile = (entry: string | null) => entry !== null && !isSubmodule(entry);
  const written = changes.filter(({ path, from, to }) => isFile(from) || isFile(to) || disk.file(path));
  return [...new Set(written.map(({ path }) => path))];
}

/**
 * Follows HEAD through a series of picks and merges, up to the first conflict. Each commit that Git would make is a
 * scratch commit here, which no ref points at.
 */
export class Simulation {
  readonly copied = new Set<string>();
  /** What it takes to make each scratch commit for real, by its id. */
  readonly drafts = new Map<string, Draft>();
  /** For each commit that `addCommit` made, the commit whose code its copy is compared with. */
  readonly #added = new Map<string, string>();
  readonly #fates = new Map<string, GraphCommit['fate']>();
  readonly #steps: [string, string][] = [];
  readonly #addedChanges: [string, string][] = [];
  readonly #mergeSteps = new Map<string, MergeStep>();
  #conflict: PredictedConflict | null = null;
  #conflictIsMarked = false;

  private constructor(
    private readonly merger: Merger,
    private readonly commits: Map<string, CommitParts>,
    /** Every path that the replayed commits change. After a conflict, any of them may be written. */
    private readonly possibleChanges: readonly TreeChange[],
    private readonly signal: AbortSignal | undefined,
    readonly method: MergeMethod,
    public tip: Tip,
  ) {}

  static async start(
    {
      repository,
      state,
      signal,
    }: { repository: Repository; state: RepositoryState; signal?: AbortSignal | undefined },
    head: string,
    { replays = [], visits = [], method }: SimulationOptions,
  ): Promise<Simulation> {
    const commits = await readCommitParts(repository, [head, ...replays, ...visits], signal);
    const treeOf = (id: string | undefined) => commits.get(id ?? '')?.tree ?? repository.emptyTree;
    const pairs = [
      ...visits.map((id) => [treeOf(head), treeOf(id)] as const),
      ...replays.flatMap((id) => {
        const [first, ...others] = commits.get(id)?.parents ?? [];
        return [first, ...others].map((parent) => [treeOf(parent), treeOf(id)] as const);
      }),
    ];
    const possibleChanges = await diffTreePairs(repository, pairs, signal);
    const differing = [...possibleChanges.map(({ path }) => path), ...changedPaths(state)];
    const merger = await Merger.create(repository, head, differing, signal, method);
    return new Simulation(merger, commits, possibleChanges, signal, method, { id: head, tree: treeOf(head) });
  }

  get hasConflicted(): boolean {
    return this.#conflict !== null;
  }

  get conflictedPaths(): string[] {
    return this.#conflict?.paths ?? [];
  }

  /** The tip of an empty history. A commit that is recorded on it is a root commit. */
  get beforeRoot(): Tip {
    return { id: '', tree: this.merger.repository.emptyTree };
  }

  /** Returns one of the commits given at the start, or a parent of one. */
  commit(id: string): CommitParts {
    const commit = this.commits.get(id);
    if (!commit) throw new Error(`${id} is not among the simulated commits`);
    return commit;
  }

  /** Returns the tree of a commit's parent, counted from 1. For a root commit that is the empty tree. */
  parentTree({ parents }: CommitParts, mainline = 1): string {
    const parent = parents[mainline - 1];
    return parent ? this.commit(parent).tree : this.merger.repository.emptyTree;
  }

  moveTo(tip: Tip): void {
    this.#steps.push([this.tip.tree, tip.tree]);
    this.tip = tip;
  }

  #outcome(commit: string, { tree, clean, conflicts }: MergedTree): string {
    // In some conflicts Git writes one side to `<path>~<side>`, and here a side is named by a scratch commit's id.
    const paths = new Set(conflicts.keys().map((path) => path.replace(/~(?:HEAD|[0-9a-f]{40,})$/, '')));
    if (!clean) this.#conflict = { commit, paths: [...paths].sort() };
    return tree;
  }

  /** Speeds up picking these commits next, in this order. */
  precomputePicks(ids: readonly string[]): Promise<void> {
    const changes = ids
      .map((id) => this.commit(id))
      .map((commit) => ({ base: this.parentTree(commit), theirs: commit.tree }));
    return this.merger.precomputePicks(this.tip.tree, this.#conflict ? [] : changes);
  }

  /** Returns the tip's tree with the change from `base` to `theirs` applied. After a conflict it applies nothing. */
  async apply(commit: string, base: string, theirs: string): Promise<string> {
    if (this.#conflict) return this.tip.tree;
    return this.#outcome(commit, await this.merger.trees(base, this.tip.tree, theirs));
  }

  /** Returns the tip's tree merged with other commits. A conflict is attributed to `commit`. */
  async merge(commit: string, others: readonly string[]): Promise<string> {
    if (this.#conflict) return this.tip.tree;
    return this.#outcome(commit, await this.merger.commits(this.tip, others));
  }

  /** Finds a merge commit's own changes. Conflict resolutions are left out, because those conflicts come up again. */
  async ownChanges({ id, tree, parents: [first = '', ...others] }: CommitParts): Promise<OwnChanges> {
    const { merger, signal } = this;
    const { repository } = merger;
    const merged = await merger.commits(this.commit(first), others);
    const conflicts = [...merged.conflicts.keys()];
    const resolved = await readTreeEntries(repository, id, conflicts, signal);
    const entries = new Map(conflicts.map((path) => [path, resolved.get(path) ?? null]));
    const [base = merged.tree] = merged.clean
      ? []
      : await buildTrees(repository, merged.tree, [{ entries }], signal);
    return { base, paths: (await diffTrees(repository, base, tree, { signal })).map(({ path }) => path) };
  }

  /**
   * Makes a commit with only the change from `base` to `tree`, for Git to pick. It has the same id every time. Its
   * copy's code is compared with that of `original`, or else with its own.
   */
  addCommit(
    base: string,
    { tree, author, message }: Pick<CommitParts, 'tree' | 'author' | 'message'>,
    original?: string,
  ): CommitParts {
    const add = (parts: Omit<CommitParts, 'id'>) => {
      const commit = { ...parts, id: this.merger.scratchCommits.add({ ...parts, committer: author }) };
      this.commits.set(commit.id, commit);
      return commit;
    };
    const parent = add({ tree: base, parents: [], author, message: '' });
    const commit = add({ tree, parents: [parent.id], author, message });
    this.#added.set(commit.id, original ?? commit.id);
    this.#addedChanges.push([base, tree]);
    return commit;
  }

  /** Whether `addCommit` made this commit. */
  isAdded(id: string): boolean {
    return this.#added.has(id);
  }

  /** Takes the tip's commit out of the result, and moves to its parent. */
  takeBack(parent: Tip): void {
    this.#mergeSteps.delete(this.tip.id);
    this.moveTo(parent);
  }

  /**
   * Makes a scratch commit and moves the tip to it. If the tip is not among its parents, it takes the tip's place.
   * `source` says what was merged into the first parent to give this tree.
   */
  record(
    tree: string,
    parents: readonly string[],
    { id: from, author, message = '' }: Partial<CommitParts>,
    source?: Pick<MergeStep, 'other' | 'commit'>,
  ): void {
    const id = this.merger.scratchCommits.add({
      tree,
      parents: parents.filter(Boolean),
      author,
      message: subjectOf(message),
    });
    if (from && author)
      this.drafts.set(id, { tree, parents: parents.filter(Boolean), from, author, message });
    const other = source && (this.#added.get(source.other) ?? source.other);
    const amends = !parents.includes(this.tip.id);
    const amendsConflict = this.#fates.get(this.tip.id) === 'conflict' && amends;
    const isConflict = this.#conflict !== null && (!this.#conflictIsMarked || amendsConflict);
    this.#fates.set(id, isConflict ? 'conflict' : this.#conflict ? 'unforeseen' : 'new');
    this.#conflictIsMarked ||= isConflict;
    if (amends) this.#mergeSteps.delete(this.tip.id);
    if (other && (isConflict || (!this.#conflict && tree !== this.commits.get(other)?.tree))) {
      this.#mergeSteps.set(id, {
        ...source,
        other,
        onto: parents[0] || this.merger.repository.emptyTree,
        result: id,
        ...(isConflict && { conflicts: this.conflictedPaths }),
      });
    }
    this.moveTo({ id, tree });
  }

  /** Writes the scratch commits so far to the object store, so that Git can read them. */
  writeCommits(): Promise<void> {
    return this.merger.scratchCommits.write(this.signal);
  }

  /** `checkouts` are the pairs of trees between which the working files move, if not those of every step. */
  async finish(
    checkouts: readonly [string, string][] = [...this.#steps, ...(this.#conflict ? this.#addedChanges : [])],
  ): Promise<{ simulated: SimulationResult; writes: string[] }> {
    const { repository } = this.merger;
    const [changes] = await Promise.all([
      diffTreePairs(repository, checkouts, this.signal),
      this.writeCommits(),
    ]);
    const conflict = this.#conflict;
    return {
      simulated: {
        conflict,
        fates: this.#fates,
        copied: this.copied,
        mergeSteps: [...this.#mergeSteps.values()],
      },
      writes: writtenPaths(repository, conflict ? [...changes, ...this.possibleChanges] : changes),
    };
  }
}
