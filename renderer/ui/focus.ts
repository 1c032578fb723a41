import { notifyFailure } from '../app/notices';

/** Runs a chosen action once the menu or dialog has closed, since the action may want the focus itself. */
export function afterFocusReturns(run: () => unknown): void {
  // Radix gives the focus back in a timer of its own, which it sets after this one.
  setTimeout(() => setTimeout(() => Promise.try(run).catch(notifyFailure)));
}

/** For a menu or dialog with no trigger button: gives the focus back, unless something else has taken it. */
export function returnFocus(event: Event, opener: Element | null): void {
  event.preventDefault();
  if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
  if (opener && !opener.isConnected) recoverFocus();
}

/** If what had the focus is gone, gives it to the list of the workspace that is shown. */
export function recoverFocus(): void {
  if (document.activeElement !== document.body) return;
  const pane = [
    ...document.querySelectorAll<HTMLElement>('.workspace .sized-pane:not([inert], [inert] *)'),
  ].at(-1);
  (pane?.querySelector<HTMLElement>('[role=listbox], [role=tree]') ?? pane)?.focus({ preventScroll: true });
}

/**
 * Whether a pane holds the focus for this element, which had not been drawn when the focus came. It is never held for
 * a side column, nor for a list beside what is marked as taking it.
 */
export function isFocusWaitingFor(element: Element | null): boolean {
  const pane = element?.closest('.detail, .sized-pane');
  if (!element || !pane || document.activeElement !== pane || element.closest('aside')) return false;
  return pane.querySelector('[data-takes-focus]')?.contains(element) ?? true;
}
