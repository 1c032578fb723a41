import { useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { AfterFirstPaint, useIsPainted } from '../app/first-paint';
import { useCover, useWorkspace } from '../app/navigation';
import { PausedContext } from '../app/pane-context';
import { sidebarOpen } from '../app/sidebar';
import { optionsOfView, sidebar, workspaces } from '../app/slots';
import { Boundary } from '../ui/Boundary';
import { DetailPane } from './DetailPane';
import { useKeepFocus } from './keep-focus';
import { usePaneKeys } from './pane-keys';
import { assistantPane, chooseWidths, paneWidths, useWindowWidth } from './pane-widths';
import { Splitter } from './Splitter';
import { WorkspacePanes } from './WorkspacePanes';

/** 0 while the assistant is closed or turned off. */
function useAssistantWidth(): number {
  const isOn = sidebar.useEntries().length > 0;
  const isOpen = sidebarOpen.useValue();
  const chosen = paneWidths.useValue().withAssistant[assistantPane.id] ?? assistantPane.width;
  const most = Math.round(useWindowWidth() / 2);
  return isOn && isOpen ? Math.max(assistantPane.minWidth, Math.min(chosen, most)) : 0;
}

function Assistant({ width }: { width: number }) {
  const { t } = useTranslation('window');
  const resize = (to: number) =>
    to === 0 ? sidebarOpen.set(false) : chooseWidths('withAssistant', { [assistantPane.id]: to });
  return (
    <>
      <Splitter name={t('assistant')} width={width} limits={assistantPane} isBeforePane onResize={resize} />
      <section
        className="pane sized-pane side"
        style={{ width: width - 1 }}
        tabIndex={-1}
        aria-label={t('assistant')}
      >
        <Boundary>
          <AfterFirstPaint>
            <sidebar.Outlet />
          </AfterFirstPaint>
        </Boundary>
      </section>
    </>
  );
}

/** Every workspace, one of them on screen, and the assistant beside it. */
export function Panes() {
  const current = useWorkspace();
  const cover = useCover();
  const coversAll = cover !== undefined && optionsOfView(cover).covers === 'workspace';
  const assistantWidth = useAssistantWidth();
  const isPainted = useIsPainted();
  const element = useRef<HTMLDivElement>(null);
  useKeepFocus(element);
  usePaneKeys(element);
  return (
    <div ref={element} className="window-panes">
      <div className="layers">
        {workspaces.useEntries().map(({ key, item }) => {
          const isShown = item.id === current && !coversAll;
          return (
            (isShown || isPainted) && (
              <PausedContext key={key} value={!isShown && item.pausesWhenHidden === true}>
                <WorkspacePanes
                  workspace={item}
                  isShown={isShown}
                  cover={isShown ? cover : undefined}
                  assistantWidth={assistantWidth}
                />
              </PausedContext>
            )
          );
        })}
        {coversAll && <DetailPane view={cover} isCover />}
      </div>
      {assistantWidth > 0 && <Assistant width={assistantWidth} />}
    </div>
  );
}
