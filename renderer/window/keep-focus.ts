import { type RefObject, useEffect, useRef } from 'react';
import { useCurrentView, useWorkspace } from '../app/navigation';
import { useStatus } from '../app/queries';
import { afterFocusReturns, recoverFocus } from '../ui/focus';

export const isShown = (element: Element) => element.isConnected && !element.closest('[inert]');

/**
 * Keeps the keyboard in the panes when a new view removes or hides what had the focus. It goes back to where it
 * last was in what is shown now, or else to the detail pane, whose list or editor takes it once it is drawn.
 */
export function useKeepFocus(panes: RefObject<HTMLElement | null>): void {
  const view = useCurrentView();
  const workspace = useWorkspace();
  /** The element that had the focus last in each workspace or covering view, the latest at the end. */
  const focused = useRef<HTMLElement[]>([]);

  useEffect(() => {
    const layerOf = (element: Element) => element.closest('.cover, .workspace');
    function note({ target }: FocusEvent) {
      if (!(target instanceof HTMLElement) || !layerOf(target)) return;
      const others = focused.current.filter(
        (other) => other.isConnected && layerOf(other) !== layerOf(target),
      );
      focused.current = [...others, target];
    }
    addEventListener('focusin', note);
    return () => removeEventListener('focusin', note);
  }, []);

  useEffect(() => {
    const { activeElement, body } = document;
    const last = focused.current.at(-1);
    const isLost = last && !isShown(last) && (activeElement === body || activeElement === last);
    if (!isLost) return;
    const detail = [...(panes.current?.querySelectorAll<HTMLElement>('.detail') ?? [])].find(isShown);
    // A covering view places the focus itself, and so does a drawing that replaces another.
    if (detail?.matches('.cover') || (!last.isConnected && detail?.querySelector('[data-takes-focus]')))
      return;
    const before = last.isConnected || last.closest('.cover') ? focused.current.findLast(isShown) : undefined;
    (before ?? detail?.querySelector<HTMLElement>('[role=listbox]:not(aside *)') ?? detail)?.focus({
      preventScroll: true,
    });
  }, [view, workspace, panes]);

  // A button often goes once it has done its job, as Pull or one in a banner does, and no event tells of that.
  useEffect(() => {
    let button: HTMLElement | undefined;
    const observer = new MutationObserver(() => {
      if (button?.isConnected) return;
      observer.disconnect();
      afterFocusReturns(() => {
        if (document.activeElement !== document.body) return;
        focused.current.findLast(isShown)?.focus({ preventScroll: true });
        recoverFocus();
      });
    });
    function watch({ target }: FocusEvent) {
      observer.disconnect();
      button = target instanceof HTMLButtonElement && !target.closest('[role=dialog]') ? target : undefined;
      if (button) observer.observe(document.body, { childList: true, subtree: true });
    }
    addEventListener('focusin', watch);
    return () => {
      removeEventListener('focusin', watch);
      observer.disconnect();
    };
  }, []);

  // A stopped operation's banner goes when that ends, with the button that had the focus.
  const isStopped = Boolean(useStatus().data?.operation);
  useEffect(() => {
    if (!isStopped) return;
    return () => afterFocusReturns(recoverFocus);
  }, [isStopped]);
}
