import { ChevronDown, ChevronRight, File } from 'lucide-react';
import { type KeyboardEvent, useEffect, useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import type { FileListing } from '../../core/schemas/explore';
import { shortId } from '../../core/schemas/git';
import { foldersOf } from '../../core/schemas/paths';
import { fileMenuItems } from '../app/desktop';
import type { MenuItem } from '../app/menu-item';
import { useView } from '../app/navigation';
import { useRead, useStatus } from '../app/queries';
import { createTabStore } from '../app/window-state';
import { isTopic, pathOf, showPage } from '../graph/pages';
import { showFileHistory } from '../history/actions';
import { ChangeLetter, visibleName } from '../ui/PathLabel';
import { Empty, Loaded } from '../ui/States';
import { VirtualList } from '../ui/VirtualList';
import { openFile, readAt } from './state';
import { indexTree, type TreeRow } from './tree-rows';

/** The same folders stay open at another commit. */
const useTree = createTabStore(() => ({ open: new Set<string>(), cursor: '' }));

function setOpen(folders: readonly string[], isOpen: boolean): void {
  useTree.setState(({ open }) => ({ open: open[isOpen ? 'union' : 'difference'](new Set(folders)) }));
}

function Tree({ rev, listing }: { rev: string | undefined; listing: FileListing }) {
  const { t } = useTranslation(['explore', 'history']);
  const { open, cursor } = useTree();
  const rowsFor = useMemo(() => indexTree(listing.paths), [listing]);
  const rows = useMemo(() => rowsFor(open), [rowsFor, open]);
  const special = useMemo(() => new Map(listing.special.map((entry) => [entry.path, entry])), [listing]);
  const changed = useStatus().data?.files;
  const changes = useMemo(
    () => new Map(rev ? [] : changed?.map(({ path, staged, unstaged }) => [path, unstaged ?? staged])),
    [rev, changed],
  );
  const extensions = useRead('graph.extensions', undefined).data ?? [];
  const active = rows.findIndex(({ path }) => path === cursor);

  const view = useView();
  const isMap = view?.kind === 'graph' && isTopic(view.page);
  const shown = view?.kind === 'file' ? view.path : view?.kind === 'graph' ? pathOf(view.page) : '';
  useEffect(() => {
    if (!shown) return;
    setOpen(foldersOf(shown), true);
    useTree.setState({ cursor: shown });
  }, [shown]);

  const isDrawn = ({ path, isFolder }: TreeRow) => isFolder || extensions.some((end) => path.endsWith(end));
  const draw = ({ path, isFolder }: TreeRow) => showPage({ kind: isFolder ? 'folder' : 'file', path, rev });

  /** While the map is shown, the tree steers it. */
  function activate(row: TreeRow | undefined) {
    if (!row || special.get(row.path)?.type === 'submodule') return;
    const { path, isFolder } = row;
    if (isFolder) setOpen([path], !open.has(path) || (isMap && path !== shown));
    if (isMap && isDrawn(row)) draw(row);
    else if (!isFolder) openFile({ path, rev });
  }

  function onKeyDown({ key, altKey }: KeyboardEvent) {
    const row = rows[active];
    if (!row || altKey) return;
    const isOpen = row.isFolder && open.has(row.path);
    if (row.isFolder && key === (isOpen ? 'ArrowLeft' : 'ArrowRight')) setOpen([row.path], !isOpen);
    else if (key === 'ArrowLeft' && row.depth > 0)
      useTree.setState({ cursor: row.path.slice(0, -row.name.length - 1) });
  }

  function menuFor(index: number): MenuItem[] {
    const row = rows[index];
    if (!row) return [];
    const { path, isFolder } = row;
    useTree.setState({ cursor: path });
    return [
      !isFolder &&
        !special.has(path) && {
          label: t('history:file.blame'),
          run: () => openFile({ path, rev, blame: true }),
        },
      {
        label: t(isFolder ? 'history:file.folderHistory' : 'history:file.history'),
        run: () => showFileHistory(path, rev),
      },
      isDrawn(row) && { label: t('showOnMap'), run: () => draw(row) },
      'separator',
      ...fileMenuItems(path),
    ];
  }

  function renderRow({ path, name, depth, isFolder }: TreeRow) {
    const Chevron = open.has(path) ? ChevronDown : ChevronRight;
    const [entry, change] = [special.get(path), changes.get(path)];
    return (
      <>
        <span className="line" style={{ paddingLeft: depth * 12 }} title={visibleName(path)}>
          {isFolder ? (
            <Chevron
              role="img"
              aria-label={t(open.has(path) ? 'history:tree.open' : 'history:tree.closed')}
            />
          ) : (
            <File className="dim" />
          )}
          <span className="ellipsis">{visibleName(name)}</span>
          {entry && (
            <span className="dim small">
              {t(entry.type === 'symlink' ? 'symlink' : 'submodule', { id: shortId(entry.id) })}
            </span>
          )}
        </span>
        {change && (
          <span className="line push">
            <ChangeLetter kind={change} />
          </span>
        )}
      </>
    );
  }

  if (rows.length === 0) return <Empty title={t('noFiles')} />;
  return (
    <VirtualList
      label={t('lists.files')}
      count={rows.length}
      active={active}
      activeKey={cursor}
      onPick={(index, { byKeyboard }) => {
        useTree.setState({ cursor: rows[index]?.path ?? '' });
        if (!byKeyboard) activate(rows[index]);
      }}
      onActivate={(index) => activate(rows[index])}
      onKeyDown={onKeyDown}
      menuFor={menuFor}
    >
      {(index) => rows[index] && renderRow(rows[index])}
    </VirtualList>
  );
}

export function FileTree({ rev }: { rev: string | undefined }) {
  return (
    <Loaded query={useRead('explore.files', { rev }, readAt(rev))}>
      {(listing) => <Tree rev={rev} listing={listing} />}
    </Loaded>
  );
}
