import { t } from 'i18next';
import type { MenuItem } from './menu-item';
import { notify, notifyFailure } from './notices';
import { currentApi } from './window-state';

export function copyText(text: string): void {
  currentApi()('desktop.copy', text).then(() => notify(t('copied')), notifyFailure);
}

export function openIn(app: 'editor' | 'terminal' | 'fileManager', path?: string): void {
  currentApi()('desktop.openIn', { app, path }).catch(notifyFailure);
}

export function openRepository(path: string, { newWindow = false } = {}): void {
  currentApi()('window.open', { path, newWindow }).catch(notifyFailure);
}

/** The items that every file's context menu ends with. */
export function fileMenuItems(path: string): MenuItem[] {
  return [
    { label: t('openInEditor'), run: () => openIn('editor', path) },
    { label: t('showInFileManager'), run: () => openIn('fileManager', path) },
    { label: t('copyPath'), run: () => copyText(path) },
  ];
}
