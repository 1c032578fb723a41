import { useTranslation } from 'react-i18next';
import { shortcutLabel } from '../app/keys';
import { showWorkspace, useCover, useWorkspace } from '../app/navigation';
import { optionsOfView, type Workspace, workspaces } from '../app/slots';
import { useWindowState } from '../app/window-state';

const useNoCount = () => undefined;

function WorkspaceTab({ workspace, isCurrent }: { workspace: Workspace; isCurrent: boolean }) {
  const { i18n } = useTranslation();
  const { id, title, shortcut, useCount = useNoCount } = workspace;
  const count = useCount();
  return (
    <button
      type="button"
      className="workspace-tab"
      title={shortcutLabel(shortcut, useWindowState().platform === 'mac')}
      aria-current={isCurrent}
      onClick={() => showWorkspace(id)}
    >
      {title()}{' '}
      {workspace.useCount && (
        <span className="count">{count ? count.toLocaleString(i18n.language) : ''}</span>
      )}
    </button>
  );
}

export function WorkspaceTabs() {
  const { t } = useTranslation('window');
  const current = useWorkspace();
  const cover = useCover();
  const isCovered = cover && optionsOfView(cover).covers === 'workspace';
  return (
    <nav className="line workspace-tabs" aria-label={t('workspaces')}>
      {workspaces.useEntries().map(({ key, item }) => (
        <WorkspaceTab key={key} workspace={item} isCurrent={item.id === current && !isCovered} />
      ))}
    </nav>
  );
}
