import { type RefObject, useEffect, useEffectEvent } from 'react';
import { runAfter } from '../../core/api/idle';
import { isComposing, isTyping, shortcutOf } from '../app/keys';
import { useWindowState } from '../app/window-state';

export const approveKeys = 'Mod+Enter';

/** The key does nothing for this long after a card appears or changes, so that a second press cannot approve it unread. */
const armingMs = 400;

/** Whether a key press is meant for the card that holds this element. */
function isMeantFor(element: HTMLElement, target: EventTarget | null, isOnlyCard: boolean): boolean {
  const dialog = [...document.querySelectorAll('.dialog')].at(-1);
  if (dialog) return dialog.contains(element);
  if (element.closest('[inert]') || document.querySelector('.menu')) return false;
  const focusedCard = target instanceof Element ? target.closest('.plan.card') : null;
  return focusedCard ? focusedCard.contains(element) : isOnlyCard;
}

/** Whether this is a field whose text goes into the plan that is approved, such as a merge's message. */
function isPartOfPlan(target: EventTarget | null): boolean {
  return target instanceof Element && target.hasAttribute('data-part-of-plan');
}

interface ApproveKey {
  /** What is being approved, or `undefined` while nothing can be. */
  version: string | undefined;
  /** The key approves wherever the focus is. Otherwise it must be in the card, or the card in the top dialog. */
  isOnlyCard: boolean;
  /** For a form of the user's own, where the key submits what has been typed. */
  whileTyping?: boolean;
  approve(): void;
}

/** Lets Mod+Enter approve the card that holds `element`. It never does while held down, or while typing something else. */
export function useApproveKey(element: RefObject<HTMLElement | null>, key: ApproveKey): void {
  const isMac = useWindowState().platform === 'mac';
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (shortcutOf(event, isMac).replace('Numpad', '') !== approveKeys) return;
    if (event.repeat || event.defaultPrevented || isComposing(event)) return;
    if (isTyping(event) && !key.whileTyping && !isPartOfPlan(event.target)) return;
    if (!element.current || !isMeantFor(element.current, event.target, key.isOnlyCard)) return;
    event.preventDefault();
    key.approve();
  });
  useEffect(() => {
    if (key.version === undefined) return;
    const listening = new AbortController();
    const cancel = runAfter(armingMs, () =>
      addEventListener('keydown', (event) => onKeyDown(event), { signal: listening.signal }),
    );
    return () => {
      cancel();
      listening.abort();
    };
  }, [key.version]);
}
