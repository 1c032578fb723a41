import { type ReactNode, useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { Group, Panel, Separator, useDefaultLayout, useGroupRef, usePanelRef } from 'react-resizable-panels';
import { AccessStatus } from '../agents/AccessStatus';
import { useCommand } from '../app/commands';
import { openIn } from '../app/desktop';
import { AfterFirstPaint } from '../app/first-paint';
import { go, useCanGo, useViewKind } from '../app/navigation';
import { useStatus } from '../app/queries';
import { sidebarOpen } from '../app/sidebar';
import { useApi, useRepository, useSettings } from '../app/window-state';
import { AssistantCommands } from '../assistant/AssistantCommands';
import { AssistantPane } from '../assistant/AssistantPane';
import { ChangesPane } from '../changes/ChangesPane';
import { OperationBanner } from '../conflicts/OperationBanner';
import { preloadMonaco } from '../editor/monaco';
import { GraphStatus } from '../graph/GraphStatus';
import { HistoryPane } from '../history/HistoryPane';
import { FetchStatus } from '../network/FetchStatus';
import { InterruptedBanner } from '../plans/InterruptedBanner';
import { RefSections } from '../refs/RefSections';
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

function SidebarCommand() {
  const { t } = useTranslation('window');
  useCommand({
    id: 'sidebar',
    title: t('toggleAssistant'),
    menu: 'view',
    shortcut: 'Mod+J',
    run: () => sidebarOpen.set(!sidebarOpen.get()),
  });
  return null;
}

/** Once Changes is drawn, lets go what would have competed with it. */
function AfterStatus() {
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

/** Folds History away for a conflict's three versions side by side, and Changes too for the code graph. */
function useFoldingPanels() {
  const changes = usePanelRef();
  const history = usePanelRef();
  const group = useGroupRef();
  const kind = useViewKind();
  useEffect(() => {
    const folded = kind === 'graph' ? [changes, history] : kind === 'conflict' ? [history] : [];
    const before = group.current?.getLayout();
    if (!before || folded.length === 0) return;
    for (const panel of folded) panel.current?.collapse();
    return () => {
      for (const panel of folded) panel.current?.expand();
      // Expanding one panel squeezes the other. The old sizes still fit, unless the sidebar has come or gone.
      if (Object.keys(group.current?.getLayout() ?? {}).length === Object.keys(before).length)
        group.current?.setLayout(before);
    };
  }, [kind, changes, history, group]);
  return { changes, history, group, isForGraph: kind === 'graph' };
}

export function Workspace() {
  const { t } = useTranslation('window');
  const { root } = useRepository();
  const hasAssistant = useSettings()['assistant.enabled'];
  const showsAssistant = sidebarOpen.useValue() && hasAssistant;
  const panelIds = ['changes', 'history', 'detail', ...(showsAssistant ? ['assistant'] : [])];
  const layout = useDefaultLayout({
    id: 'v1:panes',
    panelIds,
    storage: localStorage,
    onlySaveAfterUserInteractions: true,
  });
  const panels = useFoldingPanels();
  const divider = <Separator className="divider" aria-label={t('resize')} />;

  return (
    <div className="pane">
      <AfterFirstPaint>
        <RepositoryCommands />
        <AfterStatus />
        {hasAssistant && <SidebarCommand />}
        {hasAssistant && <AssistantCommands />}
      </AfterFirstPaint>
      <Toolbar />
      <main className="pane">
        <h1 className="visually-hidden">GitManager</h1>
        <TrustBanner />
        <NoGitBanner />
        <AfterFirstPaint>
          {' '}
          <InterruptedBanner />
          <OperationBanner />
        </AfterFirstPaint>
        <Group
          className={panels.isForGraph ? 'panes with-graph' : 'panes'}
          groupRef={panels.group}
          defaultLayout={layout.defaultLayout}
          onLayoutChanged={layout.onLayoutChanged}
        >
          <Panel id="changes" panelRef={panels.changes} collapsible defaultSize="17%" minSize={200}>
            <Region label={t('panes.changes')} side>
              <ChangesPane />
              <AfterFirstPaint>
                <RefSections />
              </AfterFirstPaint>
            </Region>
          </Panel>
          {divider}
          <Panel id="history" panelRef={panels.history} collapsible defaultSize="24%" minSize={220}>
            <Region label={t('panes.history')}>
              <HistoryPane />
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
          {showsAssistant && divider}
          {showsAssistant && (
            <Panel id="assistant" defaultSize="23%" minSize={250}>
              <Region label={t('assistant')} side>
                <AfterFirstPaint>
                  <AssistantPane />
                </AfterFirstPaint>
              </Region>
            </Panel>
          )}
        </Group>
      </main>
      <footer className="status-bar">
        <AfterFirstPaint>
          <FetchStatus />
          <GraphStatus />
          <AccessStatus />
        </AfterFirstPaint>
        <span className="push ellipsis">{root}</span>
      </footer>
    </div>
  );
}
