import { hashKey } from '@tanstack/react-query';
import type { ResolvedReview } from '../../core/schemas/reading-plan';
import type { Topic } from '../../core/schemas/scene';
import { keepForRecovery } from './recovery';
import { createRepositoryStore } from './window-state';

/**
 * What the detail pane shows, as plain data, so that any feature can `show` any other's view. The feature
 * that draws a kind registers it with `addView`. Commits are named by full id, and `path` is the file to
 * scroll to.
 */
export type View =
  | { kind: 'commit'; id: string; path?: string }
  | {
      kind: 'compare';
      from: string | null;
      to: string;
      /** What the user picked, such as branch names. */
      labels?: { from: string; to: string };
      /** A branch against its merge base: each file gets a viewed mark, kept under this name. */
      review?: string;
      path?: string;
    }
  | {
      kind: 'review';
      review: ResolvedReview;
      /** An earlier tip of the branch: only what its author changed after that is shown. */
      since?: string | undefined;
      /** Some of the review's commits, if only those are shown. */
      span?: { from: string | null; to: string } | undefined;
      path?: string | undefined;
    }
  | { kind: 'working'; staged: boolean; path?: string }
  | { kind: 'stash'; id: string }
  | { kind: 'file'; path: string; rev?: string; blame?: boolean; line?: number }
  | { kind: 'tree'; rev: string }
  | { kind: 'citation'; uri: string }
  | { kind: 'plans'; id?: string }
  | { kind: 'journal' }
  | { kind: 'access' }
  | { kind: 'sync' }
  | { kind: 'rebase'; onto: string | null }
  | { kind: 'conflict'; path: string }
  | {
      kind: 'graph';
      page: Topic | { kind: 'entries' } | { kind: 'radar' } | { kind: 'cycles' } | { kind: 'query' };
    }
  | { kind: 'reflog' };

export type ViewOf<Kind extends View['kind']> = Extract<View, { kind: Kind }>;

const mostViewsKept = 100;

const useViewHistory = createRepositoryStore<{ views: View[]; at: number }>(() => ({ views: [], at: -1 }));
keepForRecovery('view', useViewHistory);

/** Shows a view. With `replace`, Back skips the one it replaces: for moving through a list by keyboard. */
export function show(view: View, { replace = false } = {}): void {
  useViewHistory.setState(({ views, at }) => {
    const dropCurrent = replace || hashKey([views[at]]) === hashKey([view]);
    const kept = [...views.slice(0, dropCurrent ? Math.max(at, 0) : at + 1), view].slice(-mostViewsKept);
    return { views: kept, at: kept.length - 1 };
  });
}

/** Forgets the views of a kind that has nothing left to show, and returns to the view before them. */
export function leaveViews(kind: View['kind']): void {
  useViewHistory.setState(({ views, at }) => {
    const isKept = (view: View) => view.kind !== kind;
    return { views: views.filter(isKept), at: views.slice(0, at + 1).filter(isKept).length - 1 };
  });
}

export function go(step: -1 | 1): void {
  useViewHistory.setState(({ views, at }) => ({ at: views[at + step] ? at + step : at }));
}

export function useView(): View | undefined {
  return useViewHistory(({ views, at }) => views[at]);
}

/** For a component that need not be drawn again with each commit that is picked. */
export function useViewKind(): View['kind'] | undefined {
  return useViewHistory(({ views, at }) => views[at]?.kind);
}

/** For an event handler. */
export function currentView(): View | undefined {
  const { views, at } = useViewHistory.getState();
  return views[at];
}

/**
 * Calls the listener with the current view and with each later one. Returns the function that unsubscribes.
 */
export function subscribeToView(listener: (view: View | undefined) => void): () => void {
  listener(currentView());
  return useViewHistory.subscribe(({ views, at }) => listener(views[at]));
}

export function useCanGo(step: -1 | 1): boolean {
  return useViewHistory(({ views, at }) => views[at + step] !== undefined);
}
