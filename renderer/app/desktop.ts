import { t } from 'i18next';
import type { MenuItem } from './menu-item';
import { dismissNotice, notify, notifyFailure, showFailure } from './notices';
import { currentApi } from './window-state';

export function copyText(text: string): void {
  currentApi()('desktop.copy', text).then(() => notify(t('copied')), notifyFailure);
}

export function openIn(app: 'editor' | 'terminal' | 'fileManager', path?: string): void {
  currentApi()('desktop.openIn', { app, path }).catch(notifyFailure);
}

/** The notice of the last folder that did not open. The next attempt outdates it. */
let failedToOpen: number | undefined;

export function openRepository(path: string, { newWindow = false } = {}): void {
  if (failedToOpen !== undefined) dismissNotice(failedToOpen);
  currentApi()('window.open', { path, newWindow }).catch((error) => {
    failedToOpen = showFailure(error);
  });
}

/** The items that every file's context menu ends with. */
export function fileMenuItems(path: string): MenuItem[] {
  return [
    { label: t('openInEditor'), run: () => openIn('editor', path) },
    { label: t('showInFileManager'), run: () => openIn('fileManager', path) },
    { label: t('copyPath'), run: () => copyText(path) },
  ];
}
