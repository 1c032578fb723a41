import { isAncestor } from '../../git/commands/merge-base';
import type { CommitParts } from '../../git/commands/rev-list';
import type { Tip } from '../../git/merging/merger';
import type { RepositoryContext } from '../../journal/repository-state';
import { refLabel, shortId } from '../../schemas/git';
import { msg } from '../../schemas/message';
import type { RebaseStep } from '../../schemas/operation';
import { Refusal } from '../../schemas/refusal';
import { subjectOf } from '../names';
import type { Simulation } from '../simulation';
import { followingBranches, isFolded, withoutMarker } from './rebase-order';
import { isMerge, type RebaseRange, type Segment } from './rebase-range';

/** Commits that become one: the `leader`, and those that are squashed or fixed up into it. */
export interface Group {
  leader: CommitParts;
  stopsToEdit: boolean;
  folded: { commit: CommitParts; action: RebaseStep['action'] | 'fixup -C' }[];
  parent: Tip;
  messageBeforeFolding: string;
  message: string;
  /** A folded step gave a message, which replaces Git's own combination of them. */
  hasGivenMessage: boolean;
}

/** A rewritten commit, and its label in the todo list. */
export type LabelledTip = Tip & { label: string };

function cannotBeRoot({ id }: CommitParts): Refusal {
  return new Refusal(
    'invalid_argument',
    msg`${shortId(id)} cannot be the root commit, because it changes files that earlier commits add.`,
    msg`Keep those commits before it, or squash it into them.`,
  );
}

function noRootLeft(): Refusal {
  return new Refusal(
    'invalid_argument',
    msg`These steps leave no root commit.`,
    msg`Keep one of the oldest commits.`,
  );
}

/** Returns the tip at a commit that exists already, or for `null` the one before a root commit. */
export function existingTip(simulation: Simulation, id: string | null): LabelledTip {
  return id ? { ...simulation.commit(id), label: id } : { ...simulation.beforeRoot, label: '[new root]' };
}

interface TodoOptions {
  /** What the range is replayed on, if that is not a commit which exists already. */
  onto?: LabelledTip;
  /** A merge whose parents keep their files keeps its own, where Git would merge again and meet its conflicts again. */
  reusesMerges?: boolean;
}

/** Writes Git's todo list while simulating it, so that the two cannot disagree. */
export class RebaseTodo {
  readonly lines: string[] = [];
  /** The message to supply when Git opens an editor at each commit. */
  readonly messages = new Map<string, string>();
  readonly refs = new Map<string, string>();
  readonly groups: Group[] = [];
  /** What each replayed commit becomes, as Git tells the `post-rewrite` hook and the notes. */
  readonly successors = new Map<string, string>();
  /** The new commits at which Git asks for a message, and runs the hooks that check it. */
  readonly rewordedCopies: string[] = [];
  readonly dropped: CommitParts[] = [];
  /** Commits that would change nothing where they land. */
  readonly redundant: CommitParts[] = [];
  /** Commits that, folded together, would change nothing. */
  readonly cancelled: CommitParts[] = [];
  /** Merges that are flattened, or have nothing left to merge. */
  readonly leftOutMerges: CommitParts[] = [];
  /** Merge commits that have changes of their own, which Git by itself would leave out. */
  readonly carried: { merge: CommitParts; paths: string[] }[] = [];
  readonly #places = new Map<string, LabelledTip>();
  readonly #onto: LabelledTip;
  #group: Group | null = null;
  #waitingRefs: string[] = [];

  constructor(
    private readonly context: RepositoryContext,
    private readonly range: RebaseRange,
    private readonly simulation: Simulation,
    private readonly options: TodoOptions = {},
  ) {
    this.#onto = options.onto ?? existingTip(simulation, range.onto);
    simulation.moveTo(this.#onto);
    // Git's own list begins like this. It makes Git check out the new base, which hooks can see.
    if (range.merges !== 'flatten') this.lines.push('label onto');
  }

  get originalMessages(): string[] {
    return this.range.commits.map(({ id }) => this.simulation.commit(id).message);
  }

  #line(action: string, { id, message }: CommitParts): void {
    this.lines.push(`${action} ${id} ${message.split(/[\r\n]/, 1)[0]}`);
  }

  #placeOf(id: string): LabelledTip {
    if (this.range.replaced.has(id)) return this.#onto;
    return this.#places.get(id) ?? existingTip(this.simulation, id);
  }

  #writeGroup(group: Group): void {
    const { leader, folded, message, stopsToEdit, hasGivenMessage } = group;
    const last = folded.at(-1);
    const messageBeforeFolding = last ? group.messageBeforeFolding : message;
    const isReworded = messageBeforeFolding !== leader.message || this.simulation.isAdded(leader.id);
    if (isReworded) this.messages.set(leader.id, messageBeforeFolding);
    if (last && hasGivenMessage) this.messages.set(last.commit.id, message);
    this.#line(stopsToEdit ? 'edit' : isReworded ? 'reword' : 'pick', leader);
    // Only a squash makes Git ask for the message.
    for (const step of folded)
      this.#line(hasGivenMessage && step === last ? 'squash' : step.action, step.commit);
    for (const { id } of [leader, ...folded.map(({ commit }) => commit)]) {
      this.simulation.copied.add(id);
      this.successors.set(id, this.simulation.tip.id);
    }
    if (isReworded) this.rewordedCopies.push(this.simulation.tip.id);
    this.groups.push(group);
  }

  #closeGroup(): void {
    if (this.#group) this.#writeGroup(this.#group);
    this.#group = null;
    // A branch cannot point before the root commit, so it stays where it is.
    for (const ref of this.#waitingRefs.splice(0).filter(() => this.simulation.tip.id)) {
      this.lines.push(`update-ref ${ref}`);
      this.refs.set(ref, this.simulation.tip.id);
    }
  }

  async #step(step: RebaseStep): Promise<void> {
    const { simulation } = this;
    const { action } = step;
    const commit = simulation.commit(step.commit);
    if (action === 'drop') {
      (this.range.upstream.has(commit.id) ? this.redundant : this.dropped).push(commit);
      return;
    }
    // A fixup whose own commit was left out becomes a pick: it must not amend the one before.
    if (!isFolded(step) || !this.#group) this.#closeGroup();
    const hadConflicted = simulation.hasConflicted;
    const [tip, base, group] = [simulation.tip, simulation.parentTree(commit), this.#group];
    const isInPlace = !group && (commit.parents[0] ?? '') === tip.id;
    const named = group && simulation.isAdded(commit.id) ? group.leader : commit;
    const tree = isInPlace ? commit.tree : await simulation.apply(named.id, base, commit.tree);
    if (!tip.id && simulation.hasConflicted && !hadConflicted) throw cannotBeRoot(commit);
    const changesNothing = (from: Tip) =>
      !simulation.hasConflicted && base !== commit.tree && tree === from.tree;
    const given = ['reword', 'squash', 'fixup'].includes(action) ? step.message?.trim() : undefined;

    if (changesNothing(tip)) {
      this.redundant.push(commit);
      if (group && given) this.#amend(group, tree, given, true);
      // Git drops the commit itself, and so tells the hooks and the notes what became of it.
      if (!group) this.#line('pick', commit);
      if (!group && tip.id) this.successors.set(commit.id, tip.id);
    } else if (!group) {
      const [message, stopsToEdit] = [given || commit.message, action === 'edit'];
      const messages = { message, messageBeforeFolding: message, hasGivenMessage: false };
      this.#group = { leader: commit, stopsToEdit, folded: [], parent: tip, ...messages };
      if (isInPlace && message === commit.message && !stopsToEdit) simulation.moveTo(commit);
      else simulation.record(tree, [tip.id], { ...commit, message }, { other: commit.id, commit: commit.id });
    } else if (changesNothing(group.parent)) {
      this.cancelled.push(group.leader, ...group.folded.map((earlier) => earlier.commit), commit);
      this.#group = null;
      simulation.takeBack(group.parent);
    } else {
      const added = action === 'squash' ? withoutMarker(commit.message) : '';
      // By itself Git puts the message of an `amend!` commit in place of the others, or adds it after a squash.
      const followsSquash = group.folded.some((earlier) => earlier.action === 'squash');
      const amends =
        this.range.autosquash &&
        commit.message.startsWith('amend! ') &&
        given === (followsSquash ? undefined : added);
      group.folded.push({ commit, action: amends ? 'fixup -C' : action });
      this.#amend(group, tree, given || `${group.message}\n\n${added}`.trimEnd(), Boolean(given) && !amends);
    }
  }

  #amend(group: Group, tree: string, message: string, isGiven: boolean): void {
    group.message = message;
    group.hasGivenMessage ||= isGiven;
    const { leader, folded, parent } = group;
    const source = { other: (folded.at(-1)?.commit ?? leader).id, commit: leader.id };
    this.simulation.record(tree, [parent.id], { ...leader, message }, source);
  }

  /** Folds a merge commit's own changes into its copy. If it has no copy, they become a commit of their own. */
  async #carryOwnChanges(merge: CommitParts, parentsOfCopy: string[] | null): Promise<void> {
    const { simulation } = this;
    const changes = await simulation.ownChanges(merge);
    if (changes.paths.length === 0) return;
    const tree = await simulation.apply(merge.id, changes.base, merge.tree);
    if (!simulation.hasConflicted && tree === simulation.tip.tree) return;
    const message = `Keep the changes made in: ${subjectOf(merge.message)}`;
    const commit = simulation.addCommit(changes.base, { ...merge, message });
    simulation.record(tree, parentsOfCopy ?? [simulation.tip.id], parentsOfCopy ? merge : commit, {
      other: parentsOfCopy?.[1] ?? merge.id,
      commit: merge.id,
    });
    this.#line(parentsOfCopy ? 'fixup' : 'pick', commit);
    this.carried.push({ merge, paths: changes.paths });
  }

  async #merge(commit: CommitParts, { action, message }: RebaseStep): Promise<void> {
    const { simulation } = this;
    const { repository, signal } = this.context;
    const others = commit.parents.slice(1).map((id) => this.#placeOf(id));
    const parents = [simulation.tip.id, ...others.map(({ id }) => id)];
    const merged = `${commit.id} ${others.map(({ label }) => label).join(' ')}`;
    const line = `merge -C ${merged}`;
    simulation.copied.add(commit.id);
    if (parents.every((id, index) => id === commit.parents[index])) {
      const given = action === 'reword' ? message?.trim() : undefined;
      if (!given || given === commit.message) {
        simulation.moveTo(commit);
        this.lines.push(line);
        return;
      }
      simulation.record(commit.tree, parents, { ...commit, message: given });
      this.messages.set(commit.id, given);
      this.rewordedCopies.push(simulation.tip.id);
      this.lines.push(`merge -c ${merged}`);
      return;
    }
    const trees = [simulation.tip, ...others].map(({ tree }) => tree);
    if (
      this.options.reusesMerges &&
      trees.every((tree, index) => tree === simulation.parentTree(commit, index + 1))
    ) {
      simulation.record(commit.tree, parents, commit);
      this.lines.push(line);
      return;
    }
    await simulation.writeCommits();
    const [tip = '', only = '', ...more] = parents;
    const hasNothingToMerge = more.length === 0 && (await isAncestor(repository, only, tip, signal));
    if (hasNothingToMerge) this.leftOutMerges.push(commit);
    else {
      const tree = await simulation.merge(commit.id, parents.slice(1));
      simulation.record(tree, parents, commit, { other: only, commit: commit.id });
    }
    this.lines.push(line);
    await this.#carryOwnChanges(commit, hasNothingToMerge ? null : parents);
  }

  /** Groups the flattened merges by the commit that comes before each. */
  #flattenedMerges(): Map<string, CommitParts[]> {
    const merges = new Map<string, CommitParts[]>();
    let before = '';
    for (const commit of this.range.merges === 'flatten' ? this.range.commits : []) {
      if (isMerge(commit))
        merges.set(before, [...(merges.get(before) ?? []), this.simulation.commit(commit.id)]);
      else before = commit.id;
    }
    return merges;
  }

  async #flatten(merges: readonly CommitParts[]): Promise<void> {
    for (const merge of merges) {
      this.#closeGroup();
      this.simulation.copied.add(merge.id);
      this.leftOutMerges.push(merge);
      await this.#carryOwnChanges(merge, null);
    }
  }

  /**
   * Returns what a segment is replayed on, or `null` for a merged-in root. A side branch from before the fork keeps
   * its base.
   */
  #baseOf([first]: Segment): LabelledTip | null {
    const { merges, firstParentRoot, commits } = this.range;
    const parent = first?.parents[0];
    if (merges === 'flatten' || !commits.some(isMerge) || first?.id === firstParentRoot) return this.#onto;
    if (merges === 'rebase-cousins') return this.#places.get(parent ?? '') ?? this.#onto;
    return parent ? this.#placeOf(parent) : null;
  }

  /** Writes and simulates the steps of each of the range's segments. */
  async addAll(steps: readonly (readonly RebaseStep[])[]): Promise<this> {
    for (const [index, segment] of this.range.segments.entries())
      await this.#add(segment, steps[index] ?? []);
    return this;
  }

  async #add(segment: Segment, steps: readonly RebaseStep[]): Promise<void> {
    const { simulation, range } = this;
    const last = simulation.commit(segment.at(-1)?.id ?? range.head);
    const base = this.#baseOf(segment);
    if (
      !base &&
      steps.every(({ action, commit }, index) => action === 'pick' && commit === segment[index]?.id)
    ) {
      this.#places.set(last.id, { ...last, label: last.id });
      return;
    }
    const start = base ?? this.#onto;
    if (start.id !== simulation.tip.id) this.lines.push(`reset ${start.label}`);
    simulation.moveTo(start);
    await simulation.precomputePicks(
      steps.filter(({ action }) => action !== 'drop').map(({ commit }) => commit),
    );
    const following = followingBranches(range, segment, steps);
    const flattened = this.#flattenedMerges();
    const waitingMerges = flattened.get('') ?? [];
    for (const step of steps) {
      if (!isFolded(step) && step.action !== 'drop') await this.#flatten(waitingMerges.splice(0));
      await (isMerge(last) ? this.#merge(last, step) : this.#step(step));
      if (isMerge(last)) this.successors.set(last.id, simulation.tip.id);
      this.#waitingRefs.push(...(following.get(step.commit) ?? []));
      waitingMerges.push(...(flattened.get(step.commit) ?? []));
    }
    await this.#flatten(waitingMerges);
    this.#closeGroup();
    if (!simulation.tip.id) throw noRootLeft();
    if (segment === range.segments.at(-1)) return;
    // Conflict markers show the label.
    const [branch] = this.context.state.refs
      .entries()
      .filter(([ref, id]) => id === last.id && !ref.startsWith('refs/tags/'));
    const name = branch ? refLabel(branch[0]).match(/\w+/g)?.join('-').slice(0, 40) : undefined;
    const label = `${name ?? 'step'}-${this.#places.size + 1}`;
    this.lines.push(`label ${label}`);
    this.#places.set(last.id, { ...simulation.tip, label });
  }
}
