import { t } from 'i18next';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { notifyFailure } from '../app/notices';
import { currentApi, useRepository, useWindowState } from '../app/window-state';

export function closeTab(root: string): void {
  currentApi()('tabs.close', { root }).catch(notifyFailure);
}

export function moveTab(root: string, to: number): void {
  currentApi()('tabs.move', { root, to }).catch(notifyFailure);
}

/** A tab whose folder does not open stays, since its disk may come back. */
export function showTab(root: string): void {
  currentApi()('window.open', { path: root }).catch((error) =>
    notifyFailure(error, { label: t('window:tabs.closeIt'), run: () => closeTab(root) }),
  );
}

/** Shows the first of these tabs that opens, so that a missing folder does not block the way to the rest. */
async function showFirstOf(roots: readonly string[]): Promise<void> {
  const api = currentApi();
  const [root, ...others] = roots;
  if (root === undefined) return;
  if (others.length === 0) return showTab(root);
  await api('window.open', { path: root }).catch(() =>
    api === currentApi() ? showFirstOf(others) : undefined,
  );
}

export function useTabCommands(): void {
  const { t } = useTranslation('window');
  const { tabs } = useWindowState();
  const { root } = useRepository();
  const at = tabs.indexOf(root);
  const following = [...tabs.slice(at + 1), ...tabs.slice(0, at)];
  useCommand({
    id: 'window.closeRepository',
    title: t('closeRepository'),
    menu: 'file',
    shortcut: 'Mod+W',
    run: () => closeTab(root),
  });
  const command = { menu: 'view', enabled: tabs.length > 1 } as const;
  useCommand({
    ...command,
    id: 'tabs.next',
    title: t('tabs.next'),
    shortcut: 'Mod+PageDown',
    run: () => showFirstOf(following),
  });
  useCommand({
    ...command,
    id: 'tabs.previous',
    title: t('tabs.previous'),
    shortcut: 'Mod+PageUp',
    run: () => showFirstOf(following.toReversed()),
  });
  useCommand({
    ...command,
    id: 'tabs.moveRight',
    title: t('tabs.moveRight'),
    shortcut: 'Mod+Shift+PageDown',
    run: () => moveTab(root, at + 1),
  });
  useCommand({
    ...command,
    id: 'tabs.moveLeft',
    title: t('tabs.moveLeft'),
    shortcut: 'Mod+Shift+PageUp',
    run: () => moveTab(root, Math.max(0, at - 1)),
  });
}
