import { windowCommands } from '../app/slots';
import './window.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { useEffect } from 'react';
import { bridge } from '../app/api';
import { AfterFirstPaint } from '../app/first-paint';
import { notifyFailure } from '../app/notices';
import { queryClientOf, refresh } from '../app/queries';
import { useApi, useSettings, useWindowState } from '../app/window-state';
import { DialogArea } from '../ui/Dialog';
import { ContextMenuArea } from '../ui/Menu';
import { NoticeArea } from '../ui/NoticeArea';
import { CommandBindings } from './CommandBindings';
import { DropTarget } from './DropTarget';
import { IncomingLinks } from './IncomingLinks';
import { RepositoryWindow } from './RepositoryWindow';
import { Welcome } from './Welcome';
import { WindowCommands } from './WindowCommands';

/** Everything that belongs to one repository. It is mounted anew when the window switches to another. */
function RepositoryScope() {
  const { repository } = useWindowState();
  const api = useApi();
  const { 'sharing.content': shares } = useSettings();
  // A damaged settings file turns sharing off, so check for damage whenever that setting changes.
  useEffect(() => void api('recovery.checkSettings', undefined).catch(notifyFailure), [api, shares]);
  const client = queryClientOf(api);
  useEffect(
    () => bridge.onEvent((event) => event.kind === 'changed' && refresh(client, event.areas, event.at)),
    [client],
  );
  return (
    <QueryClientProvider client={client}>
      <title>{repository ? `${repository.name} – GitManager` : 'GitManager'}</title>
      <AfterFirstPaint>
        <WindowCommands />
        <windowCommands.Outlet />
        <IncomingLinks />
      </AfterFirstPaint>
      {repository ? <RepositoryWindow /> : <Welcome />}
      <DialogArea />
      <ContextMenuArea />
    </QueryClientProvider>
  );
}

export function App() {
  return (
    <>
      <RepositoryScope key={useWindowState().visit} />
      <CommandBindings />
      <DropTarget />
      <NoticeArea />
    </>
  );
}
