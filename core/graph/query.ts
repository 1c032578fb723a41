import type { Repository } from '../git/repository';
import type { Graph } from './graph';

/** `commit` is a resolved id, of a commit or of the empty tree. */
export type GraphSource = 'working' | 'index' | { commit: string };

export interface IndexProgress {
  done: number;
  total: number;
}

/** What a query is given, in the graph's worker. */
export interface QueryContext {
  readonly repository: Repository;
  readonly signal: AbortSignal;
  /** Whether the answer goes to a tool. The graphs then lack every file that the policy withholds. */
  readonly shared: boolean;
  /** Up to date when it is returned. While nothing changes it is the same object. */
  graph(source?: GraphSource): Promise<Graph>;
}

/** Its input and its result cross threads, so both are plain data. It may throw a `Refusal`. */
export type Query<Input = never, Result = unknown> = (context: QueryContext, input: Input) => Promise<Result>;
