import type { z } from 'zod';
import type { Channel, OutputOf, ProgressOf } from '../../core/api/channel';
import type { Repository } from '../../core/git/repository';
import type { AppWindow } from '../window/app-window';

/** One IPC call from the page, as its handler sees it. */
export interface Call<Progress = never> {
  window: AppWindow;
  /** The repository that was open when the call was made. Reading it is refused when there is none. */
  readonly repository: Repository;
  /** Aborts when the caller cancels. It does not abort when the visit ends, since the call may be a write. */
  signal: AbortSignal;
  report(progress: Progress): void;
}

/** One function for each channel of a table in `core/api`. */
export type Handlers<Table extends Record<string, Channel>> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]['input']>,
    call: Call<ProgressOf<Table[Name]>>,
  ) => Promise<OutputOf<Table[Name]>> | OutputOf<Table[Name]>;
};

/** A signal that aborts when the call is cancelled, or the window closes or opens another repository. */
export function untilVisitEnds({ signal, window }: Pick<Call, 'signal' | 'window'>): AbortSignal {
  return AbortSignal.any([signal, window.visitEnded]);
}
