import { changesMenuStart } from './slots';
import './changes.css';
import { Ellipsis, ListTree } from 'lucide-react';
import { useCallback, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type Command, runCommand, useCommand } from '../app/commands';
import { AfterFirstPaint } from '../app/first-paint';
import { isComposing } from '../app/keys';
import { useStatus } from '../app/queries';
import { useRepository } from '../app/window-state';
import { stashChanges } from '../refs/actions';
import { IconButton } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { Loaded } from '../ui/States';
import { CommitBox } from './CommitBox';
import { FileGroups } from './FileGroups';
import { useFileActions } from './file-actions';
import { LeftBehind } from './LeftBehind';
import { showsTree, useListing } from './listing';
import { stashStagedChanges } from './StashStagedDialog';

function Filter() {
  const { t } = useTranslation('changes');
  const input = useRef<HTMLInputElement>(null);
  const value = useListing((listing) => listing.filter);
  useCommand({
    id: 'changes.filter',
    title: t('commands.filter'),
    menu: 'view',
    revealsPane: true,
    run: () => input.current?.focus(),
  });
  return (
    <input
      ref={input}
      className="changes-filter input small push"
      type="search"
      aria-label={t('commands.filter')}
      placeholder={t('filterPlaceholder')}
      value={value}
      onChange={(event) => useListing.setState({ filter: event.target.value })}
      onKeyDown={(event) => {
        if (isComposing(event.nativeEvent) || !['Escape', 'ArrowDown', 'Enter'].includes(event.key)) return;
        event.preventDefault();
        if (event.key === 'Escape') useListing.setState({ filter: '' });
        void runCommand('changes.focus');
      }}
    />
  );
}

export function ChangesPane() {
  const { t } = useTranslation('changes');
  const status = useStatus();
  const { readOnly } = useRepository();
  const actions = useFileActions();
  const [room, setRoom] = useState({ width: 0, height: 0 });
  const watchRoom = useCallback((element: HTMLDivElement) => {
    const observer = new ResizeObserver(() => {
      if (element.offsetHeight > 0) setRoom({ width: element.offsetWidth, height: element.offsetHeight });
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const asTree = showsTree.useValue();
  const { staged = 0, unstaged = 0, files } = status.data?.totals ?? {};

  const toggleTree: Command = {
    id: 'changes.tree',
    title: t('commands.tree'),
    menu: 'view',
    run: () => showsTree.set(!asTree),
  };
  const discardAll: Command = {
    id: 'changes.discardAll',
    title: t('commands.discardAll'),
    menu: 'repository',
    enabled: staged + unstaged > 0,
    run: () => actions.discard(['staged', 'unstaged'], {}),
  };
  useCommand(toggleTree);
  useCommand({
    id: 'changes.stageAll',
    title: t('moveAll.unstaged'),
    menu: 'repository',
    shortcut: 'Mod+Shift+A',
    enabled: unstaged > 0,
    run: () => actions.move('unstaged', {}),
  });
  useCommand({
    id: 'changes.unstageAll',
    title: t('moveAll.staged'),
    menu: 'repository',
    shortcut: 'Mod+Shift+U',
    enabled: staged > 0,
    run: () => actions.move('staged', {}),
  });
  useCommand(discardAll);
  const stashStaged: Command = {
    id: 'changes.stashStaged',
    title: t('stashStaged'),
    menu: 'branch',
    enabled: staged > 0,
    run: stashStagedChanges,
  };
  useCommand(stashStaged);

  const menu = () => [
    ...changesMenuStart.itemsFor({ hasChanges: staged + unstaged > 0 }),
    { label: t('stashAll'), disabled: !discardAll.enabled, run: () => stashChanges() },
    { label: stashStaged.title, disabled: !stashStaged.enabled, run: stashStaged.run },
    {
      label: t('discardUnstaged'),
      disabled: unstaged === 0,
      danger: true,
      run: () => actions.discard(['unstaged'], {}),
    },
    { label: discardAll.title, disabled: !discardAll.enabled, danger: true, run: discardAll.run },
  ];

  return (
    <div className="changes">
      <header className="pane-head">
        <h2>{t('title')}</h2>
        {files ? <span className="dim ellipsis">{t('amount', { amount: files })}</span> : null}
        <Filter />
        <div className="changes-tools line">
          <IconButton
            icon={ListTree}
            label={toggleTree.title}
            aria-pressed={asTree}
            onClick={toggleTree.run}
          />
          <MenuButton items={menu}>
            <IconButton icon={Ellipsis} label={t('more')} />
          </MenuButton>
        </div>
      </header>
      <div ref={watchRoom} className="changes-files">
        <Loaded query={status}>{(data) => <FileGroups status={data} actions={actions} room={room} />}</Loaded>
      </div>
      <AfterFirstPaint>
        <LeftBehind />
        {!readOnly && <CommitBox />}
      </AfterFirstPaint>
    </div>
  );
}
