import { create } from 'zustand';
import { Refusal } from '../../core/schemas/refusal';

interface NoticeAction {
  label: string;
  run(): unknown;
}

/** A short message at the edge of the window: a confirmation or a failure, with at most one button. */
type Notice = { id: number; action?: NoticeAction | undefined } & ({ text: string } | { failure: Refusal });

const shownAtOnce = 3;
const lifetimesMs = { plain: 3000, withAction: 10_000 };
let lastId = 0;

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

function textOf(notice: Notice): string {
  return 'text' in notice ? notice.text : notice.failure.message;
}

function add(notice: Notice): void {
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter((other) => textOf(other) !== textOf(notice)), notice].slice(-shownAtOnce),
  }));
}

export function dismissNotice(id: number): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}

/** Says that something is done. It goes away by itself. */
export function notify(text: string, action?: NoticeAction): void {
  const id = ++lastId;
  add({ id, text, action });
  setTimeout(() => dismissNotice(id), action ? lifetimesMs.withAction : lifetimesMs.plain);
}

/** Shows a failure until it is dismissed, and returns its id. Cancelling is not one. */
export function showFailure(error: unknown, action?: NoticeAction): number | undefined {
  const failure = Refusal.from(error);
  if (failure.code === 'cancelled') return undefined;
  const id = ++lastId;
  add({ id, failure, action });
  return id;
}

export function notifyFailure(error: unknown, action?: NoticeAction): void {
  showFailure(error, action);
}
