import { isAncestor } from '../../git/merge-base';
import type { Tip } from '../../git/merging/merger';
import type { CommitParts } from '../../git/rev-list';
import { shortId } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import type { RebaseStep } from '../../schemas/operation';
import { Refusal } from '../../schemas/refusal';
import type { Stage } from '../rehearsal';
import type { Simulation } from '../simulation/simulation';
import { isFolded, withoutMarker } from './rebase-order';
import { isMerge, type RebaseRange, type Segment } from './rebase-range';

/** Commits that become one. */
interface Group {
  leader: CommitParts;
  stopsToEdit: boolean;
  folded: CommitParts[];
  parent: Tip;
  message: string;
}

/** Where a rewritten commit is, and what the todo calls it. */
type Place = Tip & { label: string };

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

/** Writes Git's todo list while simulating it, so that the two cannot disagree. */
export class RebaseTodo {
  readonly lines: string[] = [];
  /** The message to give when Git opens an editor at this commit. */
  readonly messages = new Map<string, string>();
  readonly refs = new Map<string, string>();
  readonly warnings: Message[] = [];
  readonly #places = new Map<string, Place>();
  readonly #trunk = new Set<string>();
  readonly #onto: Place;
  #trunkBase: string | undefined;
  #group: Group | null = null;
  #waitingRefs: string[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly range: RebaseRange,
    private readonly simulation: Simulation,
  ) {
    this.#onto = range.onto ? this.#placeOf(range.onto) : { ...simulation.nowhere, label: '[new root]' };
    simulation.moveTo(this.#onto);
    const parents = new Map(range.commits.map(({ id, parents }) => [id, parents[0]]));
    for (this.#trunkBase = range.head; this.#trunkBase && parents.has(this.#trunkBase); ) {
      this.#trunk.add(this.#trunkBase);
      this.#trunkBase = parents.get(this.#trunkBase);
    }
  }

  #line(action: string, { id, message }: CommitParts): void {
    this.lines.push(`${action} ${id} ${message.split(/[\r\n]/, 1)[0]}`);
  }

  #placeOf(id: string): Place {
    return this.#places.get(id) ?? { ...this.simulation.commit(id), label: id };
  }

  #closeGroup(): void {
    if (this.#group) {
      const { leader, folded, message, stopsToEdit } = this.#group;
      const last = folded.at(-1) ?? leader;
      const isReworded = message !== leader.message;
      if (isReworded) this.messages.set(last.id, message);
      this.#line(stopsToEdit ? 'edit' : isReworded && last === leader ? 'reword' : 'pick', leader);
      for (const commit of folded) this.#line(isReworded && commit === last ? 'squash' : 'fixup', commit);
      for (const { id } of [leader, ...folded]) this.simulation.copied.add(id);
    }
    this.#group = null;
    // A branch cannot point before the root commit, so it stays where it is.
    for (const ref of this.#waitingRefs.splice(0).filter(() => this.simulation.tip.id)) {
      this.lines.push(`update-ref ${ref}`);
      this.refs.set(ref, this.simulation.tip.id);
    }
  }

  async #step(step: RebaseStep): Promise<void> {
    const { simulation } = this;
    const commit = simulation.commit(step.commit);
    if (step.action === 'drop') {
      if (this.range.upstream.has(commit.id)) this.#leaveOut(commit);
      return;
    }
    if (!isFolded(step)) this.#closeGroup();
    const hadConflicted = simulation.hasConflicted;
    const [tip, base, group] = [simulation.tip, simulation.parentTree(commit), this.#group];
    const tree = await simulation.apply(commit.id, base, commit.tree);
    if (!tip.id && simulation.hasConflicted && !hadConflicted) throw cannotBeRoot(commit);
    const changesNothing = (from: Tip) =>
      !simulation.hasConflicted && base !== commit.tree && tree === from.tree;
    const given = ['reword', 'squash', 'fixup'].includes(step.action) ? step.message?.trim() : undefined;

    if (changesNothing(tip)) {
      if (group && given) this.#amend(group, given, tree);
      this.#leaveOut(commit);
    } else if (!group) {
      // This is also where a fixup lands whose own commit was left out: it must not amend the one before.
      this.#closeGroup();
      const message = given || commit.message;
      this.#group = { leader: commit, stopsToEdit: step.action === 'edit', folded: [], parent: tip, message };
      const staysAsItIs =
        (commit.parents[0] ?? '') === tip.id && message === commit.message && step.action !== 'edit';
      if (staysAsItIs) simulation.moveTo(commit);
      else simulation.record(tree, [tip.id], { ...commit, message });
    } else if (changesNothing(group.parent)) {
      this.warnings.push(
        msg`${shortId(commit.id)} takes back all of ${shortId(group.leader.id)}, so both are left out.`,
      );
      this.#group = null;
      simulation.moveTo(group.parent);
    } else {
      const added = step.action === 'squash' ? withoutMarker(commit.message) : '';
      group.folded.push(commit);
      this.#amend(group, given || `${group.message}\n\n${added}`.trimEnd(), tree);
    }
  }

  #amend(group: Group, message: string, tree: string): void {
    group.message = message;
    this.simulation.record(tree, [group.parent.id], { ...group.leader, message });
  }

  #leaveOut({ id }: CommitParts): void {
    this.simulation.copied.add(id);
    this.warnings.push(msg`${shortId(id)} is left out, because its changes are there already.`);
  }

  async #merge(commit: CommitParts): Promise<void> {
    const { simulation } = this;
    const { repository, signal } = this.stage;
    const others = commit.parents.slice(1).map((id) => this.#placeOf(id));
    const parents = [simulation.tip.id, ...others.map(({ id }) => id)];
    simulation.copied.add(commit.id);
    if (parents.every((id, index) => id === commit.parents[index])) simulation.moveTo(commit);
    else {
      await simulation.publish();
      const [only] = others;
      if (only && others.length === 1 && (await isAncestor(repository, only.id, simulation.tip.id, signal)))
        return;
      for (const { id } of others)
        simulation.record(
          await simulation.merge(commit.id, id),
          parents.slice(0, parents.indexOf(id) + 1),
          commit,
        );
    }
    this.lines.push(`merge -C ${commit.id} ${others.map(({ label }) => label).join(' ')}`);
  }

  /** A side branch that began before the trunk's base keeps its own, as with `git rebase --rebase-merges`. */
  #baseOf([first]: Segment): Place | null {
    const parent = first?.parents[0];
    if (parent && this.#places.has(parent)) return this.#placeOf(parent);
    if (this.#trunk.has(first?.id ?? '') || (parent && parent === this.#trunkBase)) return this.#onto;
    return parent ? this.#placeOf(parent) : null;
  }

  async add(segment: Segment, steps: readonly RebaseStep[]): Promise<void> {
    const { simulation, range } = this;
    const last = simulation.commit(segment.at(-1)?.id ?? '');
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
    await simulation.anticipate(steps.filter(({ action }) => action !== 'drop').map(({ commit }) => commit));
    for (const step of steps) {
      await (isMerge(last) ? this.#merge(last) : this.#step(step));
      this.#waitingRefs.push(...(range.branches.get(step.commit) ?? []));
    }
    this.#closeGroup();
    if (!simulation.tip.id) throw noRootLeft();
    if (last.id === range.head) return;
    const label = `step-${this.#places.size + 1}`;
    this.lines.push(`label ${label}`);
    this.#places.set(last.id, { ...simulation.tip, label });
  }
}
