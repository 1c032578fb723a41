import type { RepositoryContext } from '../../journal/repository-state';
import type { RebaseStep } from '../../schemas/operation';
import type { Simulation } from '../simulation';
import type { RebaseRange } from './rebase-range';
import { existingTip, type LabelledTip, RebaseTodo } from './rebase-todo';
import type { Replay } from './replay';

/**
 * One todo list that rewrites several branches. Git runs it as a rebase of the current branch, so however often it
 * stops, the branches move together at the end, and HEAD is on the branch that it began on.
 */
export class BranchSeries {
  readonly #todos: RebaseTodo[] = [];
  readonly #lines: string[] = [];
  readonly #refs = new Map<string, string>();
  #head: LabelledTip;

  constructor(
    private readonly context: RepositoryContext,
    private readonly simulation: Simulation,
  ) {
    this.#head = existingTip(simulation, context.state.head.commit);
  }

  /** Replays a range, and moves `ref` to the result. `null` is a detached HEAD. */
  async replay(
    ref: string | null,
    range: RebaseRange,
    steps: readonly (readonly RebaseStep[])[],
    onto = existingTip(this.simulation, range.onto),
  ): Promise<{ todo: RebaseTodo; tip: LabelledTip }> {
    const todo = await new RebaseTodo(this.context, range, this.simulation, { onto }).addAll(steps);
    const tip = { ...this.simulation.tip, label: `branch-${this.#todos.push(todo)}` };
    this.#lines.push(`reset ${onto.label}`, ...todo.lines);
    for (const [name, id] of todo.refs) this.#refs.set(name, id);
    if (ref === this.context.state.head.ref) this.#head = tip;
    else if (ref) {
      this.#lines.push(`update-ref ${ref}`);
      this.#refs.set(ref, tip.id);
    }
    this.#lines.push(`label ${tip.label}`);
    return { todo, tip };
  }

  /** Ends the list at the current branch's commit. */
  finish(hookArguments: readonly string[]): Replay {
    const { simulation } = this;
    simulation.moveTo(this.#head);
    return {
      ...{ simulation, hookArguments, runsHookItself: true, todos: this.#todos, refs: this.#refs },
      lines: [...this.#lines, `reset ${this.#head.label}`],
      args: ['HEAD'],
    };
  }
}
