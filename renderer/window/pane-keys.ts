import { type RefObject, useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { runCommand, useCommand } from '../app/commands';
import { isShown } from './keep-focus';

const paneSelector = '.sized-pane, .detail';

/** What takes the keyboard in a pane that has not had it yet, by preference. */
const entrances = [
  '.conflict-result [role=textbox]',
  '[role=listbox][aria-activedescendant], [role=tree]',
  '[role=listbox]',
  'textarea, [role=textbox]',
];

function enter(pane: HTMLElement): void {
  const found = entrances.flatMap((selector) => [...pane.querySelectorAll<HTMLElement>(selector)]);
  (found.find(isShown) ?? pane).focus();
}

/** F6 and Shift+F6 move the keyboard from pane to pane, also out of an editor that keeps Tab for itself. */
export function usePaneKeys(panes: RefObject<HTMLElement | null>): void {
  const { t } = useTranslation('window');
  const lastFocused = useRef(new WeakMap<Element, HTMLElement>());

  useEffect(() => {
    function note({ target }: FocusEvent) {
      if (!(target instanceof HTMLElement) || !target.matches(entrances.join())) return;
      const pane = target.closest(paneSelector);
      if (pane) lastFocused.current.set(pane, target);
    }
    addEventListener('focusin', note);
    return () => removeEventListener('focusin', note);
  }, []);

  // A repository opens with the keyboard in its main list.
  useEffect(() => {
    const list = [
      ...(panes.current?.querySelectorAll<HTMLElement>('.workspace > .sized-pane') ?? []),
    ].findLast(isShown);
    if (list && document.activeElement === document.body) enter(list);
  }, [panes]);

  function step(by: -1 | 1) {
    const shown = [...(panes.current?.querySelectorAll<HTMLElement>(paneSelector) ?? [])].filter(isShown);
    const from = shown.findIndex((pane) => pane.contains(document.activeElement));
    const pane = shown.at(from < 0 ? Math.min(by, 0) : (from + by) % shown.length);
    if (!pane) return;
    const last = lastFocused.current.get(pane);
    // A diff knows which of its files is being read.
    if (pane.querySelector('.file-list')) void runCommand('diff.focus');
    else if (last && isShown(last)) last.focus();
    else enter(pane);
    // A diff may have no lines to take the focus.
    if (!pane.contains(document.activeElement)) pane.focus();
  }

  useCommand({ id: 'pane.next', title: t('nextPane'), menu: 'view', shortcut: 'F6', run: () => step(1) });
  useCommand({
    id: 'pane.previous',
    title: t('previousPane'),
    menu: 'view',
    shortcut: 'Shift+F6',
    run: () => step(-1),
  });
}
