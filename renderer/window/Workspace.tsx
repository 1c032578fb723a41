import { type ReactNode, useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { Group, Panel, Separator, useDefaultLayout, useGroupRef, usePanelRef } from 'react-resizable-panels';
import { useCommand } from '../app/commands';
import { openIn } from '../app/desktop';
import { AfterFirstPaint } from '../app/first-paint';
import { go, useCanGo, useViewKind } from '../app/navigation';
import { useStatus } from '../app/queries';
import { sidebarOpen } from '../app/sidebar';
import {
  banners,
  changesPane,
  historyPane,
  registeredView,
  repositoryCommands,
  sidebar,
  statusBar,
} from '../app/slots';
import { useApi, useRepository } from '../app/window-state';
import { preloadMonaco } from '../editor/monaco';
import { Boundary } from '../ui/Boundary';
import { DetailPane } from './DetailPane';
import { NoGitBanner } from './NoGitBanner';
import { Toolbar } from './Toolbar';
import { TrustBanner } from './TrustBanner';

function RepositoryCommands() {
  const { t } = useTranslation('window');
  const api = useApi();
  useCommand({
    id: 'window.closeRepository',
    title: t('closeRepository'),
    menu: 'file',
    run: () => api('window.closeRepository', undefined),
  });
  useCommand({
    id: 'back',
    title: t('back'),
    menu: 'view',
    shortcut: 'Alt+Left',
    enabled: useCanGo(-1),
    run: () => go(-1),
  });
  useCommand({
    id: 'forward',
    title: t('forward'),
    menu: 'view',
    shortcut: 'Alt+Right',
    enabled: useCanGo(1),
    run: () => go(1),
  });
  useCommand({
    id: 'openIn.editor',
    title: t('openIn.editor'),
    menu: 'repository',
    shortcut: 'Mod+Shift+E',
    run: () => openIn('editor'),
  });
  useCommand({
    id: 'openIn.terminal',
    title: t('openIn.terminal'),
    menu: 'repository',
    shortcut: 'Mod+`',
    run: () => openIn('terminal'),
  });
  useCommand({
    id: 'openIn.fileManager',
    title: t('openIn.fileManager'),
    menu: 'repository',
    shortcut: 'Mod+Shift+O',
    run: () => openIn('fileManager'),
  });
  return null;
}

/** Once Changes has rendered, starts the work that would have delayed it. */
function StartDeferredWork() {
  const api = useApi();
  const { isPending } = useStatus();
  useEffect(() => {
    if (isPending) return;
    // Refused only when the window has turned to another repository.
    api('window.drawn', undefined).catch(() => {});
    requestIdleCallback(preloadMonaco);
  }, [api, isPending]);
  return null;
}

function Region({ label, side, children }: { label: string; side?: boolean; children: ReactNode }) {
  return (
    <section className={side ? 'pane side' : 'pane'} aria-label={label}>
      <Boundary>{children}</Boundary>
    </section>
  );
}

/** Collapses the panes whose room the current view asks for, and restores their sizes afterwards. */
function useCollapsingPanels() {
  const changes = usePanelRef();
  const history = usePanelRef();
  const group = useGroupRef();
  const kind = useViewKind();
  useEffect(() => {
    const names = (kind && registeredView(kind).collapses) ?? [];
    const collapsed = names.map((name) => ({ changes, history })[name]);
    const before = group.current?.getLayout();
    if (!before || collapsed.length === 0) return;
    for (const panel of collapsed) panel.current?.collapse();
    return () => {
      for (const panel of collapsed) panel.current?.expand();
      // Expanding one panel shrinks the other. The old sizes still fit, unless the sidebar was opened or
      // closed.
      if (Object.keys(group.current?.getLayout() ?? {}).length === Object.keys(before).length)
        group.current?.setLayout(before);
    };
  }, [kind, changes, history, group]);
  return { changes, history, group, kind };
}

export function Workspace() {
  const { t } = useTranslation('window');
  const { root } = useRepository();
  const hasSidebar = sidebar.useEntries().length > 0;
  const showsSidebar = sidebarOpen.useValue() && hasSidebar;
  const panelIds = ['changes', 'history', 'detail', ...(showsSidebar ? ['assistant'] : [])];
  const layout = useDefaultLayout({
    id: 'v1:panes',
    panelIds,
    storage: localStorage,
    onlySaveAfterUserInteractions: true,
  });
  const panels = useCollapsingPanels();
  const divider = <Separator className="divider" aria-label={t('resize')} />;

  return (
    <div className="pane">
      <AfterFirstPaint>
        <RepositoryCommands />
        <StartDeferredWork />
        <repositoryCommands.Outlet />
      </AfterFirstPaint>
      <Toolbar />
      <main className="pane">
        <h1 className="visually-hidden">GitManager</h1>
        <TrustBanner />
        <NoGitBanner />
        <AfterFirstPaint>
          <banners.Outlet />
        </AfterFirstPaint>
        <Group
          className="panes"
          data-view={panels.kind}
          groupRef={panels.group}
          defaultLayout={layout.defaultLayout}
          onLayoutChanged={layout.onLayoutChanged}
        >
          <Panel id="changes" panelRef={panels.changes} collapsible defaultSize="17%" minSize={200}>
            <Region label={t('panes.changes')} side>
              <changesPane.Outlet />
            </Region>
          </Panel>
          {divider}
          <Panel id="history" panelRef={panels.history} collapsible defaultSize="24%" minSize={220}>
            <Region label={t('panes.history')}>
              <historyPane.Outlet />
            </Region>
          </Panel>
          {divider}
          <Panel id="detail" minSize={220}>
            <Region label={t('panes.detail')}>
              <AfterFirstPaint>
                <DetailPane />
              </AfterFirstPaint>
            </Region>
          </Panel>
          {showsSidebar && divider}
          {showsSidebar && (
            <Panel id="assistant" defaultSize="23%" minSize={250}>
              <Region label={t('assistant')} side>
                <AfterFirstPaint>
                  <sidebar.Outlet />
                </AfterFirstPaint>
              </Region>
            </Panel>
          )}
        </Group>
      </main>
      <footer className="status-bar">
        <AfterFirstPaint>
          <statusBar.Outlet />
        </AfterFirstPaint>
        <span className="push ellipsis">{root}</span>
      </footer>
    </div>
  );
}
