import { useQueryClient } from '@tanstack/react-query';
import { Package } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import type { Submodule } from '../../core/schemas/network';
import { useCommand } from '../app/commands';
import { copyText, openRepository } from '../app/desktop';
import { notify } from '../app/notices';
import { refresh, useRead } from '../app/queries';
import { useRepository } from '../app/window-state';
import { RefSection } from '../refs/RefSection';
import { visibleName } from '../ui/PathLabel';
import { runTask } from './tasks';

export function SubmodulesSection() {
  const { t } = useTranslation('network');
  const { root } = useRepository();
  const client = useQueryClient();
  const { data: submodules = [], error } = useRead('submodule.list', undefined);
  const open = (path: string) => openRepository(`${root}/${path}`, { newWindow: true });
  const update = (path?: string) =>
    runTask(t('submodule.running'), { path }, async (api, transfer) => {
      const rescued = await api('submodule.update', { path }, transfer).finally(() => refresh(client));
      if (rescued.length === 0) notify(t('submodule.updated'));
      for (const rescue of rescued) {
        notify(t('submodule.rescued', { ...rescue }), {
          label: t('submodule.open'),
          run: () => open(rescue.path),
        });
      }
    });
  const stateOf = ({ state, hasChanges }: Submodule) =>
    state !== 'current' ? state : hasChanges && 'edited';
  useCommand({
    id: 'submodule.update',
    title: t('submodule.updateAll'),
    menu: 'repository',
    enabled: submodules.length > 0,
    run: () => update(),
  });
  if (submodules.length === 0 && !error) return null;

  return (
    <RefSection
      id="submodules"
      title={t('submodule.title')}
      items={submodules}
      error={error}
      emptyText=""
      nameOf={({ path }) => path}
      onActivate={({ path, state }) => (state === 'absent' ? update(path) : open(path))}
      menuFor={({ path, state, recorded }) => [
        { label: t('submodule.update', { commit: shortId(recorded) }), run: () => update(path) },
        { label: t('submodule.updateAll'), run: () => update() },
        'separator',
        { label: t('submodule.open'), disabled: state === 'absent', run: () => open(path) },
        { label: t('submodule.copyPath'), run: () => copyText(path) },
      ]}
    >
      {(submodule) => {
        const state = stateOf(submodule);
        return (
          <>
            <Package className="dim" />
            <span className="ellipsis" title={submodule.path}>
              {visibleName(submodule.path)}
            </span>{' '}
            {state && <span className="tag warn push">{t(`submodule.state.${state}`)}</span>}
          </>
        );
      }}
    </RefSection>
  );
}
