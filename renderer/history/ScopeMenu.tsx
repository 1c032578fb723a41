import { ChevronDown } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { shortName } from '../../core/schemas/git';
import type { MenuItem } from '../app/menu-item';
import { useRefs } from '../app/queries';
import { Button } from '../ui/Button';
import { openDialog } from '../ui/Dialog';
import { MenuButton } from '../ui/Menu';
import { matchingChoices, Picker } from '../ui/Picker';
import { showsAllBranches, useScope } from './scope';

const listedBranches = 8;

export function showBranches(which: 'all' | 'current'): void {
  showsAllBranches.set(which === 'all');
  useScope.setState(which === 'all' ? { rev: null, path: null, symbol: null } : { rev: null });
}

function RefPicker({ onClose }: { onClose(): void }) {
  const { t } = useTranslation('history');
  const [search, setSearch] = useState('');
  const refs = useRefs().data ?? [];
  const groups = (['branch', 'remote', 'tag'] as const).map((kind) => {
    const choices = refs
      .filter((ref) => ref.kind === kind)
      .map(({ name, fullName }) => ({
        id: fullName,
        text: name,
        run: () => useScope.setState({ rev: fullName }),
      }));
    return [t(`scope.kinds.${kind}`), matchingChoices(choices, search)];
  });
  return (
    <Picker
      title={t('scope.otherTitle')}
      placeholder={t('scope.name')}
      search={search}
      onSearch={setSearch}
      groups={Object.fromEntries(groups)}
      onClose={onClose}
    />
  );
}

/** Shows which branches History lists, with a menu to change that. `rev` is `null` for all branches. */
export function ScopeMenu({ rev }: { rev: string | null }) {
  const { t } = useTranslation('history');
  const refs = useRefs().data ?? [];
  const label = rev === null ? t('scope.all') : rev === 'HEAD' ? t('scope.current') : shortName(rev);
  const items = (): MenuItem[] => [
    { label: t('scope.all'), checked: rev === null, run: () => showBranches('all') },
    { label: t('scope.current'), checked: rev === 'HEAD', run: () => showBranches('current') },
    'separator',
    ...refs
      .filter(({ kind }) => kind === 'branch')
      .slice(0, listedBranches)
      .map(({ name, fullName }) => ({
        label: name,
        checked: rev === fullName,
        run: () => useScope.setState({ rev: fullName }),
      })),
    { label: t('scope.other'), run: () => openDialog((close) => <RefPicker onClose={close} />) },
  ];
  return (
    <MenuButton items={items}>
      <Button variant="quiet" className="history-scope push" aria-label={t('scope.label', { label })}>
        <span className="ellipsis">{label}</span>
        <ChevronDown />
      </Button>
    </MenuButton>
  );
}
