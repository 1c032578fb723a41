import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { show } from '../app/navigation';
import { useWindowState } from '../app/window-state';
import { openDialog } from '../ui/Dialog';
import { CloneDialog, InitDialog } from './NewRepositoryDialogs';
import { PromptDialog } from './PromptDialog';
import { checkOutPullRequest } from './PullRequestDialog';
import { fetchFromAll, pull, push } from './sync-actions';
import { useTracking } from './tracking';

function SyncCommands() {
  const { t } = useTranslation('network');
  const { remote, remotes, canPull, canPush, isPublished } = useTracking();
  const menu = 'repository';
  useCommand({
    id: 'sync',
    title: t('sync.command'),
    menu,
    shortcut: 'Mod+Shift+Y',
    run: () => show({ kind: 'sync' }),
  });
  useCommand({
    id: 'sync.fetch',
    title: t('fetch.command'),
    menu,
    shortcut: 'Mod+Shift+T',
    enabled: remote !== undefined,
    run: () => fetchFromAll(remotes.filter(({ name, inEveryFetch }) => inEveryFetch || name === remote)),
  });
  useCommand({
    id: 'sync.fetchAll',
    title: t('fetch.all'),
    menu,
    enabled: remotes.length > 1,
    run: () => fetchFromAll(remotes.filter(({ skipFetchAll }) => !skipFetchAll)),
  });
  useCommand({
    id: 'sync.pull',
    title: t('pull.command'),
    menu,
    shortcut: 'Mod+Shift+P',
    enabled: canPull,
    run: () => pull(remote),
  });
  useCommand({
    id: 'sync.pullByRebase',
    title: t('pull.by.rebase'),
    menu,
    enabled: canPull,
    run: () => pull(remote, { strategy: 'rebase' }),
  });
  useCommand({
    id: 'sync.pullByMerge',
    title: t('pull.by.merge'),
    menu,
    enabled: canPull,
    run: () => pull(remote, { strategy: 'merge' }),
  });
  useCommand({
    id: 'sync.push',
    title: t(isPublished ? 'push.command' : 'push.publish'),
    menu,
    shortcut: 'Mod+P',
    enabled: canPush,
    run: () => push(),
  });
  useCommand({
    id: 'sync.forcePush',
    title: t('push.force'),
    menu,
    enabled: canPush,
    run: () => push({ force: true }),
  });
  useCommand({
    id: 'pullRequest',
    title: t('pullRequest.command'),
    menu: 'branch',
    enabled: remote !== undefined,
    // A fork's pull requests live in the repository that it was forked from.
    run: () =>
      remote && checkOutPullRequest(remotes.some(({ name }) => name === 'upstream') ? 'upstream' : remote),
  });
  return null;
}

export function NetworkCommands() {
  const { t } = useTranslation('network');
  const { repository } = useWindowState();
  useCommand({
    id: 'network.init',
    title: t('init.command'),
    menu: 'file',
    shortcut: 'Mod+N',
    run: () => openDialog((close) => <InitDialog onClose={close} />),
  });
  useCommand({
    id: 'network.clone',
    title: t('clone.command'),
    menu: 'file',
    shortcut: 'Mod+Alt+O',
    run: () => openDialog((close) => <CloneDialog onClose={close} />),
  });
  return (
    <>
      {repository && <SyncCommands />}
      <PromptDialog />
    </>
  );
}
