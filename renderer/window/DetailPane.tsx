import { type ReactNode, use } from 'react';
import { useTranslation } from 'react-i18next';
import { AfterFirstPaint } from '../app/first-paint';
import type { View } from '../app/navigation';
import { ShownContext } from '../app/pane-context';
import { componentOfView } from '../app/slots';
import { Boundary } from '../ui/Boundary';

function Detail({ view }: { view: View }) {
  const Component = componentOfView(view);
  return <Component view={view} />;
}

interface DetailPaneProps {
  view: View | undefined;
  isCover?: boolean;
  children?: ReactNode;
}

/** Draws a view, or its children while there is none. */
export function DetailPane({ view, isCover, children }: DetailPaneProps) {
  const { t } = useTranslation('window');
  return (
    <section
      className={isCover ? 'pane detail cover' : 'pane detail'}
      aria-label={t('panes.detail')}
      tabIndex={-1}
      inert={!use(ShownContext)}
    >
      <AfterFirstPaint>
        <Boundary resetOn={view}>{view ? <Detail view={view} /> : children}</Boundary>
      </AfterFirstPaint>
    </section>
  );
}
