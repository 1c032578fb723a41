import type { EditReport } from '../schemas/edit';
import { english } from '../schemas/message';
import type { Plan, PlanState } from '../schemas/plan';
import { isToolRefusal, resultOf } from '../schemas/tool';
import type { AnswerWriter } from './answer';
import type { AssistantHost } from './host';

type ReportedPlan = Pick<Plan, 'state' | 'summary' | 'failure' | 'stop' | 'conflictedWork'> & {
  edit?: EditReport;
};

/** Only this many of a conversation's latest plans are followed, since each costs a call for every question. */
const mostFollowed = 8;
const mostPaths = 20;

const states: Record<PlanState, string> = {
  pending: 'is waiting for the user, and has not run',
  running: 'was approved, and is still running',
  paused: 'was approved, and has paused part-way',
  done: 'was approved, and ran to its end',
  failed: 'was approved, and failed',
  rejected: 'was rejected by the user, and has not run',
  stale: 'went stale, and has not run',
  undone: 'was approved, and then undone or aborted',
};

const verdicts: Record<NonNullable<EditReport['verification']>, string> = {
  passed: 'Every check passed.',
  failed: 'get_plan has the log.',
  'failed-before': 'Some checks fail, as they did without the edit.',
  unverified: 'No check shows that it works.',
};

function listed(label: string, paths: readonly string[] = []): string | false {
  const rest = paths.length > mostPaths ? ` and ${paths.length - mostPaths} more` : '';
  return paths.length > 0 && `${label} ${JSON.stringify(paths.slice(0, mostPaths))}${rest}.`;
}

/** Text from the repository, such as a commit's subject, is quoted so that it cannot pass for the app's. */
function describe({ summary, state, stop, failure, conflictedWork, edit }: ReportedPlan): string {
  return [
    `${JSON.stringify(english(summary))} ${states[state]}.`,
    stop && `The reason for the pause: ${stop.reason}.`,
    listed('Conflicts:', stop?.paths),
    failure && `The problem: ${JSON.stringify(english(failure.message))}`,
    state === 'done' && listed('Uncommitted work came back with conflicts in', conflictedWork),
    edit?.verification && ['done', 'failed'].includes(state) && verdicts[edit.verification],
    listed('The user left out', edit?.declined),
  ]
    .filter(Boolean)
    .join(' ');
}

/** Follows the plans that a conversation has proposed, so that the model learns what became of them. */
export class PlanNews {
  /** What the model was last told of each plan, oldest first. */
  readonly #told = new Map<string, string>();
  #previous: AnswerWriter | null = null;

  clear(): void {
    this.#told.clear();
  }

  /** Returns a note on the plans whose state the model does not know yet, for the question of this writer. */
  async read(host: AssistantHost, writer: AnswerWriter, signal: AbortSignal): Promise<string | undefined> {
    for (const id of this.#previous?.snapshot().plans ?? []) if (!this.#told.has(id)) this.#told.set(id, '');
    const ids = [...this.#told.keys()].slice(-mostFollowed);
    const outcomes = await Promise.all(ids.map((id) => host.callTool('get_plan', { id }, signal)));
    signal.throwIfAborted();
    this.#previous = writer;
    const news = outcomes.flatMap((outcome, index) => {
      const id = ids[index] ?? '';
      const isRefused = isToolRefusal(outcome);
      const text = isRefused ? 'could not be read, so its state is not known.' : describe(resultOf(outcome));
      if (this.#told.get(id) === text) return [];
      this.#told.set(id, text);
      // Only the state is sent, so the lines that the plan cites must not count as read.
      writer.record('get_plan', { id }, isRefused ? outcome : {});
      return `- ${id} ${text}`;
    });
    return news.length > 0 ? `[From the app: what became of your plans.\n${news.join('\n')}]` : undefined;
  }
}
