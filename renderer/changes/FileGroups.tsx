import { use, useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { type ChangeList, filesPerPage } from '../../core/schemas/changes';
import { useCommand } from '../app/commands';
import { showByDefault, useViewKind } from '../app/navigation';
import { ShownContext } from '../app/pane-context';
import { Button } from '../ui/Button';
import { Empty, Failure, Loading } from '../ui/States';
import type { FileActions } from './file-actions';
import { GroupList } from './GroupList';
import { showsTree, useGroups, useListing } from './listing';
import { columnsFor } from './rows';
import {
  selectRow,
  useFileSelection,
  useSelectionFollowsView,
  useViewLeavesEmptySide,
  viewOfFile,
} from './selection';

interface FileGroupsProps {
  status: ChangeList;
  actions: FileActions;
  /** The size of the element that the groups share. */
  room: { width: number; height: number };
}

export function FileGroups({ status, actions, room }: FileGroupsProps) {
  const { t } = useTranslation('changes');
  const { groups, filter, unlisted, isLoading, failure } = useGroups(status);
  useSelectionFollowsView();
  useViewLeavesEmptySide(status);
  const sizes = groups.map(({ rows }) => rows.length);
  const columns = showsTree.useValue() ? 1 : columnsFor(sizes, room);

  const isShown = use(ShownContext);
  const isNothingShown = useViewKind() === undefined;
  const [first] = groups;
  const firstFile = first?.rows.find(({ kind }) => kind === 'file');
  useEffect(() => {
    if (isShown && isNothingShown && first && firstFile)
      showByDefault('changes', viewOfFile(first.group, firstFile.path));
  }, [isShown, isNothingShown, first, firstFile]);

  function enter(position: number, end: 0 | -1) {
    const row = groups[position]?.rows.at(end);
    if (row && groups[position]) selectRow(groups[position].group, row, true);
  }

  useCommand({
    id: 'changes.focus',
    title: t('commands.focus'),
    menu: null,
    revealsPane: true,
    run() {
      const { group, active } = useFileSelection.getState();
      const isListed = groups.some(
        (listed) => listed.group === group && listed.rows.some(({ path }) => path === active),
      );
      if (isListed) useFileSelection.setState({ wantsFocus: true });
      else enter(0, 0);
    },
  });

  if (failure) return <Failure error={failure} />;
  if (groups.length === 0 && isLoading) return <Loading />;
  if (status.totals.files === 0) return <Empty title={t('clean.title')}>{t('clean.hint')}</Empty>;
  if (groups.length === 0) return <Empty title={t('noMatch')} />;
  return (
    <>
      {groups.map((listed, position) => (
        <GroupList
          key={listed.group}
          {...listed}
          columns={columns}
          filter={filter}
          actions={actions}
          onLeave={(step) => enter(position + step, step < 0 ? -1 : 0)}
        />
      ))}
      {(unlisted > 0 || isLoading) && (
        <div className="changes-unlisted line small">
          <span className="dim">{isLoading ? t('searching') : t('heldBack', { amount: unlisted })}</span>
          <Button
            variant="quiet"
            className="push"
            busy={isLoading}
            onClick={() => useListing.setState(({ limit }) => ({ limit: limit + filesPerPage }))}
          >
            {t('showMore')}
          </Button>
        </div>
      )}
    </>
  );
}
