import { Plus, TriangleAlert, X } from 'lucide-react';
import { type DragEvent, type KeyboardEvent, useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import type { TabStatus } from '../../core/api/window';
import { shortestUniquePaths } from '../../core/schemas/unique-paths';
import { runCommand, useCommands } from '../app/commands';
import { copyText, openRepository } from '../app/desktop';
import { useIsPainted } from '../app/first-paint';
import type { MenuItem } from '../app/menu-item';
import { useRead, useStatus } from '../app/queries';
import { useRepository, useWindowState } from '../app/window-state';
import { IconButton } from '../ui/Button';
import { MenuButton, openContextMenu } from '../ui/Menu';
import { closeTab, moveTab, showTab } from './tab-actions';

const draggedTab = 'application/x-gitmanager-tab';

/** The toolbar is drawn anew for each repository, so this carries the focus from one tab to the next. */
let tabsHadFocus = false;

function useTabStatus(root: string, isCurrent: boolean): TabStatus | undefined {
  const current = useStatus();
  // The other repositories wait for this one. They are read again whenever the window gets the focus.
  const enabled = useIsPainted() && !current.isPending && !isCurrent;
  const other = useRead('tabs.status', { root }, { enabled }).data;
  if (!isCurrent) return other;
  if (current.isError) return 'unreadable';
  return current.data && (current.data.totals.files > 0 ? 'changed' : 'clean');
}

function Tab({ root, name, index }: { root: string; name: string; index: number }) {
  const { t } = useTranslation(['window', 'common']);
  const { tabs } = useWindowState();
  const isCurrent = useRepository().root === root;
  const status = useTabStatus(root, isCurrent);
  const note = status && status !== 'clean' ? t(`tabs.${status}`) : undefined;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!isCurrent || tabs.length < 2) return;
    if (tabsHadFocus) button.current?.focus();
    tabsHadFocus = false;
    // The row narrows after it is drawn, when the branch's name arrives. The observer also reports its first size.
    const tab = button.current?.parentElement;
    const observer = new ResizeObserver(() => tab?.scrollIntoView({ inline: 'nearest', block: 'nearest' }));
    if (tab?.parentElement) observer.observe(tab.parentElement);
    return () => observer.disconnect();
  }, [isCurrent, tabs]);

  const menu = (): MenuItem[] => [
    { label: t('tabs.moveLeft'), disabled: index === 0, run: () => moveTab(root, index - 1) },
    { label: t('tabs.moveRight'), disabled: index === tabs.length - 1, run: () => moveTab(root, index + 1) },
    tabs.length > 1 && { label: t('openInNewWindow'), run: () => openRepository(root, { newWindow: true }) },
    { label: t('common:copyPath'), run: () => copyText(root) },
    'separator',
    { label: t('closeRepository'), run: () => closeTab(root) },
  ];

  function onDrop({ dataTransfer }: DragEvent) {
    const dragged = dataTransfer.getData(draggedTab);
    if (dragged) moveTab(dragged, index);
  }

  function onKeyDown({ key }: KeyboardEvent) {
    if (key !== 'Delete') return;
    tabsHadFocus = true;
    closeTab(root);
  }

  return (
    <li className="repository-tab" data-status={status}>
      <button
        ref={button}
        type="button"
        className="workspace-tab"
        draggable
        title={note ? `${root}\n${note}` : root}
        aria-label={t('repository', { name })}
        aria-description={note}
        aria-current={isCurrent}
        onClick={({ detail: clicks }) => {
          tabsHadFocus = clicks === 0 && !isCurrent;
          if (!isCurrent) showTab(root);
        }}
        onAuxClick={(event) => event.button === 1 && closeTab(root)}
        onContextMenu={(event) => openContextMenu(event, menu())}
        onKeyDown={onKeyDown}
        onDragStart={({ dataTransfer }) => dataTransfer.setData(draggedTab, root)}
        onDragOver={(event) => event.dataTransfer.types.includes(draggedTab) && event.preventDefault()}
        onDrop={onDrop}
      >
        <span className="ellipsis">{name}</span>
        <span className="tab-mark">
          {(status === 'missing' || status === 'unreadable') && <TriangleAlert />}
        </span>
      </button>
      <IconButton icon={X} label={t('tabs.close', { name })} tabIndex={-1} onClick={() => closeTab(root)} />
    </li>
  );
}

function OpenMenu() {
  const { t } = useTranslation('window');
  const { tabs } = useWindowState();
  const recent =
    useRead('recent.list', undefined, { dependsOn: ['config'], enabled: useIsPainted() }).data ?? [];
  const others = recent.filter(({ root, exists }) => exists && !tabs.includes(root));
  const openers = (newWindow: boolean) =>
    others.map(({ root, name }) => ({
      label: name,
      detail: root,
      run: () => openRepository(root, { newWindow }),
    }));
  const items = (): MenuItem[] => [
    ...openers(false),
    others.length > 0 && { label: t('openInNewWindow'), items: openers(true) },
    'separator',
    ...Object.values(useCommands.getState())
      .filter(({ menu, enabled }) => menu === 'file' && enabled)
      .map(({ id, title }) => ({ label: title, run: () => runCommand(id) })),
  ];
  return (
    <MenuButton items={items}>
      <IconButton icon={Plus} label={t('tabs.open')} />
    </MenuButton>
  );
}

export function RepositoryTabs() {
  const { t } = useTranslation('window');
  const { tabs } = useWindowState();
  const names = shortestUniquePaths(tabs, /[\\/]/);
  return (
    <nav className="repository-tabs" aria-label={t('tabs.title')}>
      <ul onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy({ left: deltaY })}>
        {tabs.map((root, index) => (
          <Tab key={root} root={root} name={names.get(root) || root} index={index} />
        ))}
      </ul>
      <OpenMenu />
    </nav>
  );
}
