import { dismissNotice, notify, useNotices } from '../app/notices';

let shown: number | undefined;

/** Says what was done or undone, in place of the last such notice, whose Undo or Redo is out of date. */
export function notifyOutcome(...notice: Parameters<typeof notify>): void {
  if (shown !== undefined) dismissNotice(shown);
  notify(...notice);
  shown = useNotices.getState().notices.at(-1)?.id;
}
