import type { z } from 'zod';
import type { Channel, OutputOf, ProgressOf } from '../../core/api/channel';
import type { Repository } from '../../core/git/repository';
import type { AppWindow } from '../window/app-window';

export interface Call<Progress = never> {
  window: AppWindow;
  /** The repository that was open when the call was made. Reading it is refused when there is none. */
  readonly repository: Repository;
  /** Aborts when the caller cancels. A call that the page leaves behind is not ended: it may be a write. */
  signal: AbortSignal;
  report(progress: Progress): void;
}

export type Handlers<Table extends Record<string, Channel>> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]['input']>,
    call: Call<ProgressOf<Table[Name]>>,
  ) => Promise<OutputOf<Table[Name]>> | OutputOf<Table[Name]>;
};

/** For long work that is of no use once the window has closed, or turned to another repository. */
export function untilLeaving({ signal, window }: Pick<Call, 'signal' | 'window'>): AbortSignal {
  return AbortSignal.any([signal, window.leaving]);
}
