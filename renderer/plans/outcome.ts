import { dismissNotice, notify, showFailure, useNotices } from '../app/notices';

let shown: number | undefined;

/** Says what was done or undone, in place of the last such notice, whose Undo or Redo is out of date. */
export function notifyOutcome(...notice: Parameters<typeof notify>): void {
  if (shown !== undefined) dismissNotice(shown);
  notify(...notice);
  shown = useNotices.getState().notices.at(-1)?.id;
}

/** Says why nothing was undone, until the next thing is done or undone. */
export function notifyUndoFailure(error: unknown): void {
  if (shown !== undefined) dismissNotice(shown);
  shown = showFailure(error);
}
