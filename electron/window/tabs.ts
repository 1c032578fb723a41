import { existsSync } from 'node:fs';
import type { TabStatus } from '../../core/api/window';
import { listChanges } from '../../core/changes/list';
import { openRepository } from '../../core/settings/trust';
import type { AppWindow } from './app-window';

/** Opens the repository of a tab. A folder that has lost its `.git` must not open the repository around it. */
async function openTab(root: string) {
  const repository = await openRepository(root).catch(() => null);
  return repository?.root === root ? repository : null;
}

/** Closes a tab. If it was the one shown, the window turns to the nearest one that opens. */
export async function closeTab(window: AppWindow, root: string): Promise<void> {
  const at = window.tabs.indexOf(root);
  if (at < 0) return;
  if (window.repository?.root === root) {
    let next = null;
    for (const other of [...window.tabs.slice(at + 1), ...window.tabs.slice(0, at).reverse()])
      next ??= await openTab(other);
    window.show(next);
  }
  window.setTabs(window.tabs.filter((other) => other !== root));
}

export function moveTab(window: AppWindow, root: string, to: number): void {
  if (window.tabs.includes(root))
    window.setTabs(window.tabs.filter((other) => other !== root).toSpliced(to, 0, root));
}

export async function statusOfTab(root: string, signal: AbortSignal): Promise<TabStatus> {
  if (!existsSync(root)) return 'missing';
  const repository = await openTab(root);
  const changes = repository && (await listChanges(repository, {}, signal).catch(() => null));
  if (!changes) return 'unreadable';
  return changes.totals.files > 0 ? 'changed' : 'clean';
}
